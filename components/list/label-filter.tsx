import { useId, useState } from "react";
import { useFleet } from "@/components/fleet/fleet-context";
import { useView } from "@/components/live/use-view";
import { Input, Select, VERBATIM, type Controlled } from "@/components/ui/fields";
import { replaceTermsOn, selectorError, termsOn } from "@/lib/api/selector-syntax";
import { validSelector } from "./define-list";

/** Edits a label selector: a menu for each label that the config names, and a field for any selector. */
export function LabelFilter({ value, onChange }: Controlled) {
  const { labels } = useFleet();
  const { data: known } = useView({ view: "labelValues" }, { enabled: labels.length > 0 });
  const applied = validSelector(value);
  const valuesOf = (key: string) => known?.find((label) => label.key === key)?.values ?? [];
  return (
    <>
      {labels.map((key) => (
        <Select
          key={key}
          label={`Label ${key}`}
          all={`Any ${key}`}
          options={[...valuesOf(key).map((it) => `${key}=${it}`), `!${key}`]}
          wordOf={(terms) => (terms === `!${key}` ? `No ${key}` : terms)}
          value={termsOn(applied, key)}
          onChange={(terms) => onChange(replaceTermsOn(applied, key, terms))}
          className="w-32 max-sm:grow"
        />
      ))}
      <SelectorField value={value} onChange={onChange} />
    </>
  );
}

/** The selector applies on Enter or on leaving the field, because half a selector is often valid, and matches nothing. */
function SelectorField({ value, onChange }: Controlled) {
  const [draft, setDraft] = useState<string>();
  const errorId = useId();
  const error = selectorError(value);
  function apply() {
    if (draft !== undefined) onChange(draft.trim());
    setDraft(undefined);
  }
  return (
    <>
      <Input
        name="labelSelector"
        aria-label="Label selector"
        aria-invalid={error !== undefined}
        aria-describedby={error && errorId}
        placeholder="Label selector"
        {...VERBATIM}
        value={draft ?? value}
        onChange={setDraft}
        onBlur={apply}
        onKeyDown={(event) => {
          if (event.key !== "Enter") return;
          event.preventDefault();
          apply();
        }}
        className="w-44 max-sm:grow"
      />
      {error && (
        <p id={errorId} role="alert" className="order-last w-full wrap-anywhere text-critical">
          The selector is not applied. {error}.
        </p>
      )}
    </>
  );
}
