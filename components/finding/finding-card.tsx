import type { ComponentProps } from "react";
import { findingAnchor } from "@/components/cluster/cluster-url";
import { Elapsed } from "@/components/fleet/elapsed";
import { OwnerNote } from "@/components/incident/owner-note";
import { RemedyButtons } from "@/components/remedy/remedy-buttons";
import { SilenceButton } from "@/components/silence/silence-button";
import { SilenceNote } from "@/components/silence/silence-note";
import type { Severity } from "@/lib/api/vocabulary";
import { DueIn } from "./due-in";
import { FindingBody } from "./finding-body";
import { FindingStatus } from "./finding-status";
import { Impact } from "./impact";
import { StaleMark } from "./stale-mark";

const EDGES: Record<Severity, string> = {
  critical: "border-l-critical",
  warning: "border-l-warning",
  info: "border-l-line-strong",
};

export function FindingCard({ finding, ...body }: Omit<ComponentProps<typeof FindingBody>, "listsClusters">) {
  return (
    <article
      id={findingAnchor(finding.id)}
      className={`panel scroll-mt-4 flex flex-col gap-4 border-l-3 p-4 ${EDGES[finding.dueAt ? "info" : finding.severity]}`}
    >
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <FindingStatus finding={finding} />
        <h2 className="text-[0.9375rem] font-semibold wrap-anywhere">{finding.summary}</h2>
        <span className="text-xs text-muted">
          <Impact finding={finding} />
          for <Elapsed {...finding} />
        </span>
        {finding.dueAt && <DueIn dueAt={finding.dueAt} managementCluster={finding.managementCluster} />}
        {finding.stale && <StaleMark />}
        <div className="ml-auto flex flex-wrap items-center gap-2">
          <SilenceButton finding={finding} />
          <RemedyButtons offers={finding.remedies} namesPlace={finding.move !== undefined} />
        </div>
      </div>
      <OwnerNote incident={finding.incident} />
      {finding.silence && <SilenceNote silence={finding.silence} />}
      <FindingBody finding={finding} {...body} listsClusters={finding.clusterCount > 1} />
    </article>
  );
}
