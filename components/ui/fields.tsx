import type { ComponentProps, FormEvent, ReactNode } from "react";
import { LONGEST_REASON } from "@/lib/api/vocabulary";
import { count } from "@/lib/api/words";

/** A control whose value is text. */
export interface Controlled {
  name?: string;
  value: string;
  onChange: (value: string) => void;
}

type FormProps = Omit<ComponentProps<"form">, "onSubmit"> & { onSubmit?: (fields: FormData) => void };

/** A form that the browser never sends itself. */
export function Form({ onSubmit, ...props }: FormProps) {
  function submit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    onSubmit?.(new FormData(event.currentTarget));
  }
  return <form {...props} onSubmit={submit} />;
}

type InputProps = Omit<ComponentProps<"input">, keyof Controlled> & Controlled;

export function Input({ onChange, className = "", ...props }: InputProps) {
  return (
    <input {...props} onChange={({ target }) => onChange(target.value)} className={`control ${className}`.trim()} />
  );
}

/** For a field that takes a name or other exact text, which the browser must neither suggest nor correct. */
export const VERBATIM = { autoComplete: "off", autoCapitalize: "off", spellCheck: false };

/** Puts a label above the control that it wraps. */
export function Field({
  label,
  className = "",
  children,
}: {
  label: ReactNode;
  className?: string;
  children: ReactNode;
}) {
  return (
    <label className={`flex min-w-0 flex-col gap-1 *:min-w-0 ${className}`}>
      <span className="text-xs text-muted">{label}</span>
      {children}
    </label>
  );
}

interface CheckboxProps {
  isOn: boolean;
  onChange: (isOn: boolean) => void;
  className?: string;
  children: ReactNode;
}

export function Checkbox({ isOn, onChange, className = "", children }: CheckboxProps) {
  return (
    <label className={`flex gap-2 ${className}`}>
      <input
        type="checkbox"
        checked={isOn}
        onChange={({ target }) => onChange(target.checked)}
        className="mt-0.5 size-4 shrink-0 accent-accent"
      />
      {children}
    </label>
  );
}

interface SelectProps extends Controlled {
  label: string;
  /** The words for the empty value. Without them, the menu has no empty value. */
  all?: string;
  /** The values, or the words for each value. */
  options: readonly string[] | Record<string, string>;
  /** Words a value that `options` has no words for. */
  wordOf?: (value: string) => string;
  className?: string;
}

export function Select({ name, label, all, options, wordOf = String, value, onChange, className }: SelectProps) {
  const words = new Map(
    Array.isArray(options) ? options.map((it: string) => [it, wordOf(it)]) : Object.entries(options),
  );
  // A link may name a value that is gone. It stays in the menu, so that the choice in force is visible.
  if (value && !words.has(value)) words.set(value, wordOf(value));
  return (
    <select
      name={name}
      aria-label={label}
      value={value}
      onChange={({ target }) => onChange(target.value)}
      className={`control ${className ?? "max-w-full max-sm:grow sm:max-w-52"}`}
    >
      {all && <option value="">{all}</option>}
      {[...words].map(([option, word]) => (
        <option key={option} value={option}>
          {word}
        </option>
      ))}
    </select>
  );
}

/** A day in UTC. The field keeps what is typed, because a year passes through 0002 on its way to 2026. */
export function DateField({ label, value, onChange }: Controlled & { label: string }) {
  return (
    <label className="flex items-center gap-1.5 text-xs text-muted">
      {label}
      <input
        type="date"
        min="2000-01-01"
        max="9999-12-30"
        defaultValue={value}
        onChange={({ target }) => onChange(target.validity.valid ? target.value : "")}
        className="control text-ink"
      />
    </label>
  );
}

/** Stands in for `maxLength`, which cuts what is pasted without a word. */
export function TooLong({ text, most }: { text: string; most: number }) {
  if (text.length <= most) return null;
  return (
    <p role="alert" className="text-xs text-critical">
      This is {count(text.length - most, "character")} too long. The limit is {most}.
    </p>
  );
}

export const isReason = (text: string): boolean => text.trim() !== "" && text.length <= LONGEST_REASON;

export function ReasonField({ value, onChange }: Controlled) {
  return (
    <div className="flex flex-col gap-1">
      <Field label="Reason, for the audit log">
        <Input required autoComplete="off" value={value} onChange={onChange} />
      </Field>
      <TooLong text={value} most={LONGEST_REASON} />
    </div>
  );
}
