import { useId, useState } from "react";
import { Button } from "@/components/ui/button";
import { Form, Select, VERBATIM, type Controlled } from "@/components/ui/fields";
import { TARGET_VERSION } from "@/lib/api/vocabulary";

const OTHER = "Another version…";

/** A menu of the versions that clusters ask for. Before the first cluster asks for a version, it must be typed. */
export function TargetMenu({ value, onChange, versions }: Controlled & { versions: string[] }) {
  const [isTyping, setIsTyping] = useState(false);
  function choose(version: string) {
    setIsTyping(version === OTHER);
    if (version !== OTHER) onChange(version);
  }
  if (isTyping || !TARGET_VERSION.test(value))
    return <TargetField value={value} onChange={choose} takesFocus={isTyping} />;
  return (
    <label className="flex items-center gap-2 text-xs text-muted">
      Upgrade to
      <Select
        label="Upgrade to"
        options={[...(versions.includes(value) ? [] : [value]), ...versions, OTHER]}
        value={value}
        onChange={choose}
        className="w-28 font-semibold text-ink"
      />
    </label>
  );
}

export function TargetField({ value, onChange, takesFocus }: Controlled & { takesFocus?: boolean }) {
  const errorId = useId();
  const isWrong = value !== "" && !TARGET_VERSION.test(value);
  return (
    <Form
      className="flex flex-wrap items-center gap-2"
      onSubmit={(fields) => onChange((fields.get("to") as string).trim())}
    >
      <label className="flex items-center gap-2">
        Upgrade to
        <input
          key={value}
          name="to"
          defaultValue={value}
          autoFocus={takesFocus}
          placeholder="v1.34.2"
          {...VERBATIM}
          aria-invalid={isWrong}
          aria-describedby={isWrong ? errorId : undefined}
          className="control w-36"
        />
      </label>
      <Button type="submit">Check</Button>
      {isWrong && (
        <p id={errorId} role="alert" className="w-full text-critical">
          Expected a Kubernetes version, such as v1.34.2.
        </p>
      )}
    </Form>
  );
}
