const LONGEST_REASON = 2000;

export function ReasonField({ value, onChange }: { value: string; onChange: (reason: string) => void }) {
  return (
    <label className="flex flex-col gap-1">
      <span className="text-xs text-muted">Reason, for the audit log</span>
      <input
        required
        autoComplete="off"
        maxLength={LONGEST_REASON}
        value={value}
        onChange={({ target }) => onChange(target.value)}
        className="control"
      />
    </label>
  );
}
