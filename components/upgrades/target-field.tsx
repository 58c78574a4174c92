import { useId } from "react";
import { Button } from "@/components/ui/button";
import { TARGET_VERSION } from "@/lib/api/vocabulary";

interface Props {
  value: string;
  onChange: (version: string) => void;
}

export function TargetField({ value, onChange }: Props) {
  const errorId = useId();
  const isWrong = value !== "" && !TARGET_VERSION.test(value);
  return (
    <form
      className="flex flex-wrap items-center gap-2"
      onSubmit={(event) => {
        event.preventDefault();
        const typed = new FormData(event.currentTarget).get("to");
        if (typeof typed === "string") onChange(typed.trim());
      }}
    >
      <label className="flex items-center gap-2">
        Upgrade to
        <input
          key={value}
          name="to"
          defaultValue={value}
          placeholder="v1.34.2"
          autoComplete="off"
          autoCapitalize="off"
          spellCheck={false}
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
    </form>
  );
}
