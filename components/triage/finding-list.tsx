import { useList } from "@/components/list/use-list";
import { withBasePath } from "@/components/paths";
import { Icon } from "@/components/ui/icon";
import { TextLink } from "@/components/ui/link";
import type { FindingRow } from "@/lib/api/views";
import { FindingLine } from "./finding-line";
import { GroupLine } from "./group-line";
import { holds, MOST_ROWS, ROWS_AT_FIRST, triageList } from "./triage-url";

export function FindingList({ findings, total }: { findings: FindingRow[]; total: number }) {
  const { url, linkTo } = useList(triageList);
  const shown = findings.reduce((sum, { group }) => sum + (group?.size ?? 1), 0);
  return (
    <>
      <ul className="panel divide-y divide-line overflow-hidden">
        {findings.map((finding) => {
          if (finding.group) return <GroupLine key={finding.group.key} first={finding} group={finding.group} />;
          const isOpen = finding.id === url.finding;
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
            <TextLink {...linkTo({ limit: Math.max(findings.length * 2, ROWS_AT_FIRST) })}>Show more</TextLink>
          ) : (
            `${withBasePath(`/api/v1/findings${findings[0]?.dueAt ? "?state=pending" : ""}`)} lists them all.`
          )}
        </p>
      )}
    </>
  );
}

interface Props {
  /** The URL parameter that unfolds it. */
  name: "advisories" | "silenced";
  label: string;
  title: string;
  findings: FindingRow[];
  total: number;
}

export function FoldedFindings({ name, label, title, findings, total }: Props) {
  const { url, linkTo } = useList(triageList);
  // A link knows neither that its finding has been silenced since, nor that it has become an advisory.
  const holdsLinked = findings.some((row) => holds(row, url.finding));
  const isOpen = url[name] || holdsLinked;
  if (total === 0) return null;
  return (
    <section id={name} aria-label={label} className="flex flex-col gap-2">
      <h2 className="text-xs text-muted">
        <a
          {...linkTo({ [name]: !isOpen, ...(holdsLinked && { finding: null }) })}
          aria-expanded={isOpen}
          className="inline-flex items-center gap-1 hover:text-ink"
        >
          {title}
          <Icon name={isOpen ? "down" : "right"} />
        </a>
      </h2>
      {isOpen && <FindingList findings={findings} total={total} />}
    </section>
  );
}
