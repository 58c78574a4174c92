import { activityPath } from "@/components/activity/activity-url";
import { OutcomeStatus, ResultStatus } from "@/components/remedy/action-status";
import { Progress } from "@/components/remedy/progress";
import { Link } from "@/components/ui/link";
import { Moment } from "@/components/ui/moment";
import { chronologyOf } from "@/lib/api/incident-words";
import type { IncidentRecord } from "@/lib/api/incidents";
import type { Severity } from "@/lib/api/vocabulary";

const EDGES: Record<Severity, string> = {
  critical: "border-l-critical",
  warning: "border-l-warning",
  info: "border-l-line-strong",
};

export function Chronology({ record }: { record: IncidentRecord }) {
  return (
    <ol className="panel overflow-hidden wrap-anywhere">
      {chronologyOf(record).map(({ at, summary, severity, text, action }, index) => (
        <li
          key={index}
          className={`grid gap-x-4 border-l-3 border-t-line px-3.5 py-2 not-first:border-t sm:grid-cols-[11rem_minmax(0,1fr)] ${severity ? EDGES[severity] : "border-l-transparent"}`}
        >
          <span className="text-xs text-muted tabular-nums">
            <Moment at={at} />
          </span>
          <div className="flex flex-col gap-1">
            <p>
              {action ? (
                <Link href={activityPath({ action: action.id, search: action.object })} className="text-link">
                  {summary}
                </Link>
              ) : (
                summary
              )}
            </p>
            {text && <p className="border-l-2 border-line pl-2.5 whitespace-pre-wrap">{text}</p>}
            {action && (
              <>
                <p className="flex flex-wrap gap-x-3 text-xs">
                  <ResultStatus result={action.result} />
                  <OutcomeStatus action={action} />
                </p>
                <Progress action={action} />
              </>
            )}
          </div>
        </li>
      ))}
    </ol>
  );
}
