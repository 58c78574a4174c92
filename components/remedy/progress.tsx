import { Icon } from "@/components/ui/icon";
import type { Action } from "@/lib/api/actions";
import { Part } from "./part";

/** The steps from a write to its goal. */
export function Progress({ action: { progress } }: { action: Action }) {
  if (!progress) return null;
  return (
    <Part title="The way to its goal">
      <ol aria-label="The way to its goal" className="flex flex-col gap-0.5">
        {progress.map(({ description, done }, index) => (
          <li key={index} className="flex gap-2">
            <span className={`mt-1 ${done ? "text-live" : "text-muted"}`}>
              <Icon name={done ? "check" : "ring"} />
            </span>
            <span>
              <span className={done ? "sr-only" : "text-muted"}>{done ? "Done: " : "Not yet: "}</span>
              {description}
            </span>
          </li>
        ))}
      </ol>
    </Part>
  );
}
