import { useState } from "react";
import { Part } from "@/components/ui/headings";
import { Command, shortObject } from "@/components/ui/text";
import type { Action } from "@/lib/api/actions";

type Step = Action["steps"][number];

interface Props {
  steps: readonly Step[];
  showsCommands?: boolean;
  /** A sentence to show below the commands. */
  caveat?: string;
  /** Set for steps from the audit log. Each then says whether it was written. */
  isRecord?: boolean;
}

const fateOf = ({ written }: Step): string =>
  written === undefined ? "not known whether written" : written ? "written" : "not written";

const valueText = (value: unknown): string => (value === null ? "(not set)" : JSON.stringify(value));

export function Steps({ steps, showsCommands, caveat, isRecord }: Props) {
  const [copy, setCopy] = useState<"copied" | "failed">();
  if (steps.length === 0) return null;
  // A later step must not run if an earlier one fails.
  const commands = steps.map(({ kubectl }) => kubectl).join(" &&\n");

  async function copyCommands() {
    try {
      await navigator.clipboard.writeText(commands);
      setCopy("copied");
    } catch {
      setCopy("failed");
    }
  }

  return (
    <Part
      title={steps.length === 1 ? "The write" : "The writes, in order"}
      beside={
        <span>
          <span role="status">{copy && (copy === "copied" ? "Copied. " : "Could not copy: select it below. ")}</span>
          <button type="button" onClick={() => void copyCommands()} className="text-link hover:text-ink">
            Copy as kubectl
          </button>
        </span>
      }
    >
      <ol className="flex flex-col gap-2 rounded-md border border-line bg-page px-3 py-2 font-mono text-xs">
        {steps.map((step, index) => (
          <li key={index}>
            <p>
              <span className={step.after ? "" : "text-critical"}>
                {step.after ? "patch" : "delete"} {shortObject(step.object)}
              </span>{" "}
              <span className="text-muted">
                {step.uid && `only if uid is still ${step.uid.slice(0, 4)}…${step.uid.slice(-4)}`}
              </span>
              {isRecord && <strong> · {fateOf(step)}</strong>}
            </p>
            {Object.entries(step.after ?? {}).map(([path, after]) => (
              <div key={path}>
                <p className="text-critical">{`- ${path}: ${valueText(step.before[path])}`}</p>
                <p className="text-live">{`+ ${path}: ${valueText(after)}`}</p>
              </div>
            ))}
          </li>
        ))}
      </ol>
      {(showsCommands || copy) && (
        <>
          <Command>{commands}</Command>
          {caveat && <p className="text-xs text-muted">{caveat}</p>}
        </>
      )}
    </Part>
  );
}
