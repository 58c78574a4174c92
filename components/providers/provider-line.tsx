import { SeverityStatus, StaleMark } from "@/components/findings/finding-marks";
import { ClusterLink } from "@/components/fleet/place";
import { triagePath } from "@/components/paths";
import { RemedyButtons } from "@/components/remedies/remedy-buttons";
import { Disclosure } from "@/components/ui/headings";
import { TextLink } from "@/components/ui/link";
import { Status, type StatusTone } from "@/components/ui/status";
import { splitObject } from "@/components/ui/text";
import { clusterIdOf } from "@/lib/api/cluster-id";
import type { FindingMark, Provider, ProviderHealth } from "@/lib/api/providers";
import { count, listNames } from "@/lib/api/words";

const STATES: Record<ProviderHealth, { tone: StatusTone; word: string; webhook: string }> = {
  running: { tone: "fine", word: "Running", webhook: "served" },
  down: { tone: "critical", word: "Down", webhook: "down" },
  unknown: { tone: "unknown", word: "Unknown", webhook: "not checked" },
};

type Deployment = Provider["deployments"][number];

function describeLeader({ leader, electsLeader }: Deployment): string {
  if (leader) return `Leader: ${leader}`;
  return electsLeader ? "No leader found" : "Elects no leader";
}

export function ProviderLine({ provider }: { provider: Provider }) {
  const { name, namespace, version, state, deployments, webhooks, findings } = provider;
  const otherTags = deployments.flatMap(({ imageTag }) => (imageTag && imageTag !== version ? imageTag : []));
  return (
    <li className={`flex flex-col gap-2 px-4 py-2.5 ${state === "unknown" ? "hatched" : ""}`}>
      <div className="grid grid-cols-[5.5rem_minmax(0,1fr)] items-center gap-x-4 gap-y-1 lg:grid-cols-[5.5rem_minmax(0,3fr)_minmax(0,5fr)_minmax(0,3fr)]">
        <Status tone={STATES[state].tone}>{STATES[state].word}</Status>
        <div>
          <p>
            <strong className="font-semibold">{name}</strong> {version}
          </p>
          <p className="text-xs text-muted">{[namespace, ...otherTags.map((tag) => `image ${tag}`)].join(" · ")}</p>
        </div>
        <div className="max-lg:col-span-2">
          {deployments.length === 0 && "No Deployment found"}
          {deployments.map((deployment) => (
            <p key={deployment.object} title={deployment.object}>
              {`${deployment.available} of ${deployment.desired} replicas available`}
              <span className="block text-xs text-muted">{describeLeader(deployment)}</span>
            </p>
          ))}
        </div>
        <div className="max-lg:col-span-2">
          {webhooks.length === 0 && <span className="text-xs text-muted">No webhook found</span>}
          {webhooks.map(({ service, types, state }) => (
            <p
              key={service ?? ""}
              className={`first-letter:uppercase ${state === "down" ? "font-semibold text-critical" : ""}`}
            >
              {`${listNames(types)} ${types.length > 1 ? "webhooks" : "webhook"} ${STATES[state].webhook}`}
              <span className="block text-xs font-normal text-muted">
                {service ? splitObject(service).name : "Reached by URL"}
              </span>
            </p>
          ))}
        </div>
      </div>
      <Dependents provider={provider} />
      {findings.map((finding) => (
        <ProviderFinding key={finding.id} finding={finding} />
      ))}
    </li>
  );
}

function Dependents({ provider: { managementCluster, clusters, clusterCount } }: { provider: Provider }) {
  if (clusterCount === 0) return <p className="text-xs text-muted lg:pl-26">No cluster is known to depend on it</p>;
  return (
    <Disclosure summary={`${count(clusterCount, "cluster depends", "clusters depend")} on it`} className="lg:pl-26">
      <ul className="flex flex-wrap gap-x-4 gap-y-1.5 pt-1">
        {clusters.map((cluster) => (
          <li key={cluster}>
            <ClusterLink id={clusterIdOf(managementCluster, cluster)} />
          </li>
        ))}
        {clusterCount > clusters.length && <li>and {clusterCount - clusters.length} more</li>}
      </ul>
    </Disclosure>
  );
}

export function ProviderFinding({ finding }: { finding: FindingMark }) {
  return (
    <div className="flex flex-wrap items-center gap-x-4 gap-y-1">
      <span className="flex w-22">
        <SeverityStatus severity={finding.severity} />
      </span>
      <TextLink href={triagePath(finding)} className="py-0.5">
        {finding.summary}
      </TextLink>
      {finding.stale && <StaleMark />}
      <RemedyButtons offers={finding.remedies} className="lg:ml-auto" />
    </div>
  );
}
