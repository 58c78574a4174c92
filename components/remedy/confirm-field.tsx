interface Props {
  /** What must be typed. */
  words: string;
  value: string;
  onChange: (typed: string) => void;
}

export function ConfirmField({ words, value, onChange }: Props) {
  return (
    <label className="flex flex-col gap-1">
      <span className="text-xs text-muted">
        Type <code className="text-ink">{words}</code> to confirm
      </span>
      <input
        required
        autoComplete="off"
        autoCapitalize="off"
        spellCheck={false}
        value={value}
        onChange={({ target }) => onChange(target.value)}
        className="control font-mono"
      />
    </label>
  );
}
