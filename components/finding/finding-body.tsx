import type { ReactNode } from "react";
import { IncidentButtons } from "@/components/incident/incident-buttons";
import { ControllerLogButton, CrashLogButton } from "@/components/log/log-buttons";
import { Command } from "@/components/ui/command";
import { Link } from "@/components/ui/link";
import type { ClusterId } from "@/lib/api/clusters";
import { isBlocking } from "@/lib/api/finding-words";
import type { FindingRow } from "@/lib/api/views";
import { isCustomRule } from "@/lib/api/vocabulary";
import { count } from "@/lib/api/words";
import { ChangeList } from "./change-list";
import { Citations, type LinkToObject } from "./citations";
import { clustersOf } from "./clusters-of";
import { HeldUpClusters } from "./held-up-clusters";

interface Props {
  finding: FindingRow;
  /** The cluster that the page is about. */
  cluster?: ClusterId;
  linkToObject?: LinkToObject;
  /** Off where the page is about the only cluster that the finding holds up. */
  listsClusters?: boolean;
  /** Buttons at its foot. */
  children?: ReactNode;
}

/** All that a finding says below its summary. */
export function FindingBody({ finding, cluster, linkToObject, listsClusters = true, children }: Props) {
  const { evidence, symptoms } = finding;
  const subject = cluster ?? (finding.clusterCount === 1 ? clustersOf(finding)[0] : undefined);

  return (
    <div className="grid gap-x-10 gap-y-3 wrap-anywhere md:grid-cols-[3fr_2fr]">
      <div className="flex flex-col gap-3">
        <Part title="Evidence">
          {finding.stale && <p className="font-medium">This is the last that was seen. It cannot be read just now.</p>}
          {finding.lastSeenAt && <p className="font-medium">This is how it last showed.</p>}
          <Citations citations={evidence} linkToObject={linkToObject} />
        </Part>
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
          <details>
            <summary className="mb-1 text-xs text-muted hover:text-ink">
              {count(symptoms.length, "symptom")} of this cause
            </summary>
            <Citations
              citations={symptoms.map(({ object, summary }) => ({ object, detail: summary }))}
              linkToObject={linkToObject}
            />
          </details>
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
            <Link href={`/rules#${finding.rule}`} className="text-link">
              <code>{finding.rule}</code>
            </Link>
          )}{" "}
          · cause at <code>{finding.object}</code>
        </p>
        <IncidentButtons finding={finding} />
        {children}
      </div>
    </div>
  );
}

function Part({ title, children }: { title: string; children: ReactNode }) {
  return (
    <div className="flex flex-col gap-1">
      <h3 className="text-xs font-semibold text-muted">{title}</h3>
      {children}
    </div>
  );
}
