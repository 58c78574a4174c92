import type { ReactNode } from "react";
import { Elapsed } from "@/components/fleet/elapsed";
import { ClusterLink } from "@/components/fleet/place";
import { clusterPath, clustersPath, findingAnchor } from "@/components/paths";
import { RemedyButtons } from "@/components/remedies/remedy-buttons";
import { SilenceButton } from "@/components/silences/silence-buttons";
import { SilenceNote } from "@/components/silences/silence-note";
import { Disclosure, Part } from "@/components/ui/headings";
import { TextLink } from "@/components/ui/link";
import { Command } from "@/components/ui/text";
import { clusterIdOf } from "@/lib/api/cluster-id";
import type { ClusterId } from "@/lib/api/clusters";
import { isBlocking } from "@/lib/api/finding-words";
import type { FindingRow } from "@/lib/api/views";
import { isCustomRule } from "@/lib/api/vocabulary";
import { count } from "@/lib/api/words";
import { ChangeList, Citations, FindingWorkload, type LinkToObject } from "./evidence";
import { DueIn, FindingStatus, Impact, SEVERITY_EDGES, StaleMark } from "./finding-marks";
import { IncidentButtons, OwnerNote } from "./incident-buttons";
import { ControllerLogButton, CrashLogButton } from "./log-buttons";

export function FindingCard({ finding, ...body }: Omit<BodyProps, "listsClusters">) {
  return (
    <article
      id={findingAnchor(finding.id)}
      className={`panel scroll-mt-4 flex flex-col gap-4 border-l-3 p-4 ${SEVERITY_EDGES[finding.dueAt ? "info" : finding.severity]}`}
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

/** The first few clusters that a finding holds up. */
export const clustersOf = ({ managementCluster, clusters }: FindingRow): ClusterId[] =>
  clusters.map((cluster) => clusterIdOf(managementCluster, cluster));

interface BodyProps {
  finding: FindingRow;
  /** The cluster that the page is about. */
  cluster?: ClusterId;
  linkToObject?: LinkToObject;
  /** False on the page of the only cluster that the finding holds up. */
  listsClusters?: boolean;
  /** Buttons for the foot of the finding. */
  children?: ReactNode;
}

/** All that a finding says below its summary. */
export function FindingBody({ finding, cluster, linkToObject, listsClusters = true, children }: BodyProps) {
  const { evidence, symptoms } = finding;
  const subject = cluster ?? (finding.clusterCount === 1 ? clustersOf(finding)[0] : undefined);
  const inside = finding.showsInWorkload && (cluster ?? clustersOf(finding)[0]);

  return (
    <div className="grid gap-x-10 gap-y-3 wrap-anywhere md:grid-cols-[3fr_2fr]">
      <div className="flex flex-col gap-3">
        <Part title="Evidence">
          {finding.stale && <p className="font-medium">This is the last that was seen. It cannot be read just now.</p>}
          {finding.lastSeenAt && <p className="font-medium">This is how it last showed.</p>}
          <Citations citations={evidence} linkToObject={linkToObject} />
        </Part>
        {inside && <FindingWorkload finding={finding.id} cluster={inside} />}
        {finding.changes && (
          <Part title="Came after">
            <ChangeList changes={finding.changes} startedAt={finding.since} />
          </Part>
        )}
        {evidence.some(({ hasCrashed }) => hasCrashed) && (
          <CrashLogButton managementCluster={finding.managementCluster} finding={finding.id} />
        )}
        {subject && finding.severity !== "info" && <ControllerLogButton finding={finding.id} cluster={subject} />}
        {symptoms.length > 0 && (
          <Disclosure summary={`${count(symptoms.length, "symptom")} of this cause`}>
            <Citations
              citations={symptoms.map(({ object, summary }) => ({ object, detail: summary }))}
              linkToObject={linkToObject}
            />
          </Disclosure>
        )}
      </div>
      <div className="flex flex-col gap-3">
        <Part
          title={
            finding.dueAt ? "What to do if it lasts" : finding.clearedAt ? "What to do if it returns" : "What to do"
          }
        >
          <p className="whitespace-pre-line">{finding.advice}</p>
          {finding.commands?.map((command) => (
            <Command key={command}>{command}</Command>
          ))}
          {finding.runbook && (
            <a href={finding.runbook} target="_blank" rel="noreferrer" className="self-start text-link">
              Runbook on {new URL(finding.runbook).host}
            </a>
          )}
        </Part>
        {listsClusters && finding.clusterCount > 0 && (
          <Part title={isBlocking(finding) ? "Holds up" : "Concerns"}>
            <HeldUpClusters finding={finding} />
          </Part>
        )}
      </div>
      <div className="flex flex-wrap items-center gap-2 md:col-span-2">
        <p className="mr-auto text-xs text-muted">
          Rule{" "}
          {isCustomRule(finding.rule) ? (
            <>
              <code>{finding.rule}</code> from refloat.yaml
            </>
          ) : (
            <TextLink href={`/rules#${finding.rule}`}>
              <code>{finding.rule}</code>
            </TextLink>
          )}{" "}
          · cause at <code>{finding.object}</code>
        </p>
        <IncidentButtons finding={finding} />
        {children}
      </div>
    </div>
  );
}

function HeldUpClusters({ finding }: { finding: FindingRow }) {
  const { managementCluster } = finding;
  const others = finding.clusterCount - finding.clusters.length;
  return (
    <ul className="flex flex-wrap gap-x-3 gap-y-1">
      {clustersOf(finding).map((cluster) => (
        <li key={clusterPath(cluster)}>
          <ClusterLink id={cluster} />
        </li>
      ))}
      {others > 0 && (
        <li>
          and {others} more in <TextLink href={clustersPath({ managementCluster })}>{managementCluster}</TextLink>
        </li>
      )}
    </ul>
  );
}
