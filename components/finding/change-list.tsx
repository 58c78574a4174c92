import type { Change } from "@/lib/api/changes";
import { describeChange, describeLead, describeValues } from "@/lib/api/finding-words";

/** The changes that came shortly before something that began at `startedAt`. */
export function ChangeList({ changes, startedAt }: { changes: Change[]; startedAt: string }) {
  return (
    <>
      <ul className="space-y-2">
        {changes.map((change) => (
          <li key={change.id}>
            <p>
              {describeChange(change)},{" "}
              <time dateTime={change.at} title={change.at}>
                {describeLead(change, startedAt)}
              </time>
            </p>
            {change.fields.map((field) => (
              <p key={field.field} className="border-l-2 border-line pl-2.5 font-mono text-xs text-muted">
                {change.fields.length > 1 && `${field.field}: `}
                {describeValues(field)}
              </p>
            ))}
          </li>
        ))}
      </ul>
      <p className="text-xs text-muted">Coming before does not prove that a change is the cause.</p>
    </>
  );
}
