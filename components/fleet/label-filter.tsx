import { useId, useState } from "react";
import { useView } from "@/components/live/use-view";
import { replaceTermsOn, selectorError, termsOn } from "@/lib/api/selector-syntax";
import { useFleet } from "./fleet-context";
import { validSelector } from "./label-selector-url";

interface Props {
  /** A label selector in text form. Empty: everything. */
  value: string;
  onChange: (labelSelector: string) => void;
}

/** A menu for each label that the config names, and a field for any selector. It belongs in a row that wraps. */
export function LabelFilter({ value, onChange }: Props) {
  const { labels } = useFleet();
  const { data: known } = useView({ view: "labelValues" }, { enabled: labels.length > 0 });
  const applied = validSelector(value) ?? "";
  return (
    <>
      {labels.map((key) => (
        <LabelSelect
          key={key}
          label={key}
          values={known?.find((label) => label.key === key)?.values ?? []}
          terms={termsOn(applied, key)}
          onChange={(terms) => onChange(replaceTermsOn(applied, key, terms))}
        />
      ))}
      <SelectorField value={value} onChange={onChange} />
    </>
  );
}

interface SelectProps {
  label: string;
  values: string[];
  terms: string;
  onChange: (terms: string) => void;
}

function LabelSelect({ label, values, terms, onChange }: SelectProps) {
  // What was typed in the field stays in the list, so that the filter in force is visible.
  const choices = new Set([...values.map((value) => `${label}=${value}`), `!${label}`, terms]);
  return (
    <select
      aria-label={`Label ${label}`}
      value={terms}
      onChange={({ target }) => onChange(target.value)}
      className="control w-32 max-sm:grow"
    >
      <option value="">Any {label}</option>
      {[...choices].filter(Boolean).map((choice) => (
        <option key={choice} value={choice}>
          {choice === `!${label}` ? `No ${label}` : choice}
        </option>
      ))}
    </select>
  );
}

/** It applies on Enter or on leaving the field, because half a selector is often a valid one that matches nothing. */
function SelectorField({ value, onChange }: Props) {
  const [draft, setDraft] = useState<string>();
  const errorId = useId();
  const error = selectorError(value);
  function apply() {
    if (draft !== undefined) onChange(draft.trim());
    setDraft(undefined);
  }
  return (
    <>
      <input
        name="labelSelector"
        aria-label="Label selector"
        aria-invalid={error !== undefined}
        aria-describedby={error && errorId}
        placeholder="Label selector"
        autoComplete="off"
        autoCapitalize="off"
        spellCheck={false}
        value={draft ?? value}
        onChange={({ target }) => setDraft(target.value)}
        onBlur={apply}
        onKeyDown={(event) => {
          if (event.key !== "Enter") return;
          event.preventDefault();
          apply();
        }}
        className="control w-44 max-sm:grow"
      />
      {error && (
        <p id={errorId} role="alert" className="order-last w-full wrap-anywhere text-critical">
          The selector is not applied. {error}.
        </p>
      )}
    </>
  );
}
