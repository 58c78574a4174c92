import { Icon } from "@/components/ui/icon";
import { useUrlState } from "@/components/ui/use-url-state";
import type { FindingRow } from "@/lib/api/views";
import { FindingList } from "./finding-list";
import { holds, triageUrl } from "./triage-url";

interface Props {
  /** The URL parameter that unfolds it. */
  name: "advisories" | "silenced";
  label: string;
  title: string;
  findings: FindingRow[];
  total: number;
}

export function FoldedFindings({ name, label, title, findings, total }: Props) {
  const { state, linkTo } = useUrlState(triageUrl);
  // A link knows neither that its finding has been silenced since, nor that it has become an advisory.
  const holdsLinked = findings.some((row) => holds(row, state.finding));
  const isOpen = state[name] || holdsLinked;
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
