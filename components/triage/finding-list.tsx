import { withBasePath } from "@/components/ui/base-path";
import { useUrlState } from "@/components/ui/use-url-state";
import type { FindingRow } from "@/lib/api/views";
import { FindingLine } from "./finding-line";
import { GroupLine } from "./group-line";
import { MOST_ROWS, ROWS_AT_FIRST, triageUrl } from "./triage-url";

export function FindingList({ findings, total }: { findings: FindingRow[]; total: number }) {
  const { state, linkTo } = useUrlState(triageUrl);
  const shown = findings.reduce((sum, { group }) => sum + (group?.size ?? 1), 0);
  return (
    <>
      <ul className="panel divide-y divide-line overflow-hidden">
        {findings.map((finding) => {
          if (finding.group) return <GroupLine key={finding.group.key} first={finding} group={finding.group} />;
          const isOpen = finding.id === state.finding;
          return (
            <FindingLine
              key={finding.id}
              finding={finding}
              isOpen={isOpen}
              toggle={linkTo({ finding: isOpen ? null : finding.id })}
            />
          );
        })}
      </ul>
      {shown < total && (
        <p className="text-xs text-muted">
          These are the first {shown} of {total}.{" "}
          {findings.length < MOST_ROWS ? (
            <a {...linkTo({ limit: Math.max(findings.length * 2, ROWS_AT_FIRST) })} className="text-link">
              Show more
            </a>
          ) : (
            `${withBasePath(`/api/v1/findings${findings[0]?.dueAt ? "?state=pending" : ""}`)} lists them all.`
          )}
        </p>
      )}
    </>
  );
}
