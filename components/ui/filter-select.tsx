interface Props {
  name: string;
  label: string;
  /** What the empty value is called. Absent: there is none. */
  all?: string;
  /** The words for each value. */
  options: Record<string, string>;
  value: string;
  onChange: (value: string) => void;
}

export function FilterSelect({ name, label, all, options, value, onChange }: Props) {
  // A link may name a value that is gone. It stays in the list, so that the filter in force is visible.
  const choices = {
    ...(all && { "": all }),
    ...options,
    ...(value && !Object.hasOwn(options, value) && { [value]: value }),
  };
  return (
    <select
      name={name}
      aria-label={label}
      value={value}
      onChange={({ target }) => onChange(target.value)}
      className="control max-w-full max-sm:grow sm:max-w-52"
    >
      {Object.entries(choices).map(([option, words]) => (
        <option key={option} value={option}>
          {words}
        </option>
      ))}
    </select>
  );
}
