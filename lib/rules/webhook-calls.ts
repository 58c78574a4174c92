// The part of webhook-down that reads a cluster: a webhook that looks up, and that the API server fails to call.
import { LONGEST_BACKOFF, nextTryBy } from "@/lib/capi/analysis/backoff";
import { blockedBy } from "@/lib/capi/analysis/blocked-by";
import { eventErrorsOf } from "@/lib/capi/analysis/event-errors";
import { troublesOf } from "@/lib/capi/analysis/troubles";
import { isFailedCall, webhookCalledIn } from "@/lib/capi/management/failed-calls";
import { outagesIn } from "@/lib/capi/management/outages";
import { backendOf } from "@/lib/capi/management/webhooks";
import type { Cluster } from "@/lib/capi/model/cluster";
import { MachineGroup } from "@/lib/capi/model/machine-group";
import { Resource } from "@/lib/capi/model/resource";
import { isNotTrue, isTrue } from "@/lib/kube/conditions";
import { objectKey, refTo } from "@/lib/kube/identity";
import type { KubeObject } from "@/lib/kube/object";
import { cite, citeEvent, type Citation, type Detection } from "./rule";

interface Report {
  resource: Resource;
  citation: Citation;
  since?: number;
  undated?: boolean;
  /** The last time at which it is known to have failed. */
  at?: number;
  until?: number;
}

function inConditions(resource: Resource): Report[] {
  // A drain evicts Pods in the workload cluster, which may have a webhook of the same name.
  if (resource.isDeleting) return [];
  const failed = resource.conditions.filter((condition) => isNotTrue(condition) && isFailedCall(condition.message));
  const condition = failed.find(({ type }) => type !== "Ready") ?? failed[0];
  if (!condition) return [];
  // A v1beta2 condition keeps its time when its message changes, so it may have been False for another reason first.
  const { since, family } = condition;
  return [{ resource, citation: cite(resource, condition), since, undated: family === "v1beta2", at: since }];
}

/** One for each object. An Event tells best when it last happened, and a condition that it still does. */
function reportsIn(cluster: Cluster): Report[] {
  const topology = cluster.conditionsOf("TopologyReconciled").some(({ message }) => isFailedCall(message));
  const troubled = troublesOf(cluster).flatMap(({ resource }) => {
    if (resource === cluster) return [];
    return resource instanceof MachineGroup ? [resource] : resource.subtree;
  });
  const reports = new Map(
    [...(topology ? [cluster] : []), ...troubled].flatMap(inConditions).map((it) => [it.resource, it]),
  );
  for (const { resource, newest, firstSeen = 0, lastSeen = 0 } of eventErrorsOf(cluster, isFailedCall)) {
    const until = reports.has(resource) ? undefined : nextTryBy(firstSeen, lastSeen);
    reports.set(resource, { resource, citation: citeEvent(resource, newest), since: firstSeen, at: lastSeen, until });
  }
  return [...reports.values()];
}

/** After an outage the old error stays until its controller retries, so it says nothing of the webhook before then. */
function retriedBy(deployment: KubeObject | undefined, { at = 0 }: Report): number | undefined {
  const upSince = deployment && new Resource(deployment).conditionsOf("Available").find(isTrue)?.since;
  return upSince !== undefined && at < upSince ? upSince + LONGEST_BACKOFF : undefined;
}

const adviceFor = ({ citation }: Report): string =>
  /x509|tls:/.test(citation.detail)
    ? "The API server does not accept the webhook's certificate. Compare the caBundle in the webhook's configuration with the authority of its serving certificate, and check that cert-manager and its CA injector run. If the certificate was renewed, restart the webhook's Pod."
    : "Check that the API server can reach the webhook's Pods: the Service's port, network policies and firewalls. Then read the webhook's log.";

function toDetections(cluster: Cluster, report: Report): Detection[] {
  const { reader } = cluster;
  const { resource, citation, since, undated, until } = report;
  const webhook = webhookCalledIn(reader, citation.detail);
  if (!webhook) return [];
  const { service, definedIn } = webhook;
  const { deployment } = (service && backendOf(reader, service)) ?? {};
  // The same object as for an outage, so that every cluster that meets the webhook shares one finding.
  const object = deployment ? refTo(deployment) : (service ?? definedIn ?? resource);
  if (outagesIn(reader).some((outage) => objectKey(outage.object) === objectKey(object))) return [];
  // A group's running Machines are not held up, unless the whole cluster waits for its first one.
  const holdsUpSubtree = resource instanceof MachineGroup || resource === cluster ? !cluster.isInitialized : true;
  return [
    {
      object,
      owner: resource,
      instance: resource.key,
      since,
      undated,
      until,
      notBefore: retriedBy(deployment, report),
      summary: `The API server fails to call ${service ? `the webhook behind ${service.name}` : "a webhook"}`,
      evidence: [citation],
      advice: `${adviceFor(report)} Until then nothing that the webhook guards can be created or changed, in any cluster.`,
      blocks: holdsUpSubtree ? blockedBy(resource) : [],
      alsoBlocks: resource.ownerChain.filter((owner) => owner === resource || owner !== cluster),
    },
  ];
}

export const detectFailedCalls = (cluster: Cluster): Detection[] =>
  cluster.isDeleting || cluster.isPaused ? [] : reportsIn(cluster).flatMap((report) => toDetections(cluster, report));
