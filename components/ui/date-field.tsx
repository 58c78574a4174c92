interface Props {
  label: string;
  value: Date | null;
  onChange: (day: Date | null) => void;
}

/** A day in UTC. The field keeps what is typed, because a year passes through 0002 on its way to 2026. */
export function DateField({ label, value, onChange }: Props) {
  return (
    <label className="flex items-center gap-1.5 text-xs text-muted">
      {label}
      <input
        type="date"
        min="2000-01-01"
        max="9999-12-30"
        defaultValue={value?.toISOString().slice(0, 10)}
        onChange={({ target }) => onChange(target.validity.valid ? target.valueAsDate : null)}
        className="control text-ink"
      />
    </label>
  );
}
