import { Elapsed } from "@/components/fleet/elapsed";
import { parseAsText } from "@/components/list/define-list";
import { useView } from "@/components/live/use-view";
import { findingPath } from "@/components/paths";
import { RemedyButtons } from "@/components/remedies/remedy-buttons";
import { CheckList } from "@/components/ui/check-list";
import { Disclosure, Section } from "@/components/ui/headings";
import { TextLink } from "@/components/ui/link";
import { Pending } from "@/components/ui/notice";
import { Status, type StatusTone } from "@/components/ui/status";
import { useUrlState } from "@/components/ui/use-url-state";
import type { ClusterId } from "@/lib/api/clusters";
import type { MoveCheck } from "@/lib/api/moves";
import { TARGET_VERSION, type Verdict } from "@/lib/api/vocabulary";
import { clusterReadinessRequest } from "./rollouts-url";
import { TargetField } from "./target-field";

const VERDICT_LOOKS: Record<Verdict, { tone: StatusTone; word: string }> = {
  blocked: { tone: "critical", word: "Blocked" },
  unchecked: { tone: "unknown", word: "Unchecked" },
  warnings: { tone: "warning", word: "Warnings" },
  ready: { tone: "fine", word: "Ready" },
};

export function ClusterUpgradeReadiness({ id, version }: { id: ClusterId; version?: string }) {
  const { state: url, setState } = useUrlState({ to: parseAsText });
  const minor = /^v?1\.(\d+)/.exec(version ?? "")?.[1];
  const to = url.to || (minor ? `v1.${Number(minor) + 1}` : "");
  return (
    <section aria-label="Upgrade readiness" className="panel flex flex-col gap-3 p-4 wrap-anywhere">
      <TargetField value={to} onChange={(to) => void setState({ to })} />
      {TARGET_VERSION.test(to) && <Checks id={id} to={to} />}
    </section>
  );
}

function Checks({ id, to }: { id: ClusterId; to: string }) {
  const { data: view, error } = useView(clusterReadinessRequest(id, to));
  const [cluster] = view?.clusters ?? [];
  if (!view || !cluster) return <Pending what="the checks" error={error} />;
  const { tone, word } = VERDICT_LOOKS[cluster.verdict];
  return (
    <>
      <div className="flex flex-wrap items-center justify-between gap-3">
        <Status tone={tone}>{word}</Status>
        <WorkloadAge managementCluster={id.managementCluster} readAt={cluster.workloadReadAt} />
      </div>
      <UpgradeChecks id={id} label="Checks" checks={cluster.checks} />
      <CannotSee lines={view.cannotSee} />
    </>
  );
}

/** Each check leads to its finding or its remedy, if it has one. */
export function UpgradeChecks({ id, label, checks }: { id: ClusterId; label: string; checks: readonly MoveCheck[] }) {
  const wayOut = ({ finding, remedy }: MoveCheck) =>
    finding ? (
      <TextLink href={findingPath(id, finding)} className="whitespace-nowrap">
        Open finding
      </TextLink>
    ) : (
      remedy && <RemedyButtons offers={[remedy]} className="-my-1.5" />
    );
  return <CheckList label={label} checks={checks} after={wayOut} />;
}

export const WorkloadAge = ({ managementCluster, readAt }: { managementCluster: string; readAt?: string }) =>
  readAt && (
    <span className="text-xs text-muted">
      Workloads read <Elapsed since={readAt} managementCluster={managementCluster} /> ago
    </span>
  );

export function CannotSee({ lines, isFolded }: { lines: readonly string[]; isFolded?: boolean }) {
  const title = "Not visible to Refloat, and so not checked";
  const list = (
    <ul className="list-disc pl-5 text-xs text-muted">
      {lines.map((line) => (
        <li key={line}>{line}</li>
      ))}
    </ul>
  );
  return isFolded ? <Disclosure summary={title}>{list}</Disclosure> : <Section title={title}>{list}</Section>;
}
