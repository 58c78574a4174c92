import { Icon } from "@/components/ui/icon";
import type { Guard } from "@/lib/api/plans";
import { Part } from "./part";

/** Failures come first. */
export function Guards({ title, guards }: { title: string; guards: readonly Guard[] }) {
  if (guards.length === 0) return null;
  return (
    <Part title={title}>
      <ul aria-label={title} className="flex flex-col gap-0.5">
        {guards
          .toSorted((a, b) => Number(a.passed) - Number(b.passed))
          .map(({ id, passed, unchecked, detail }) => (
            <li key={id} className={`relative flex gap-2 ${passed ? "" : "font-medium text-critical"}`}>
              <span className={`mt-1 ${passed && !unchecked ? "text-live" : ""}`}>
                <Icon name={unchecked ? "question" : passed ? "check" : "diamond"} />
              </span>
              <span>
                {passed ? !unchecked && <span className="sr-only">Passed: </span> : "Failed: "}
                {detail}
              </span>
            </li>
          ))}
      </ul>
    </Part>
  );
}
