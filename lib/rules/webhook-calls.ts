// The part of webhook-down that reads a cluster: a webhook that looks up, and that the API server fails to call.
import { blockedBy } from "@/lib/capi/analysis/blocked-by";
import { LONGEST_BACKOFF } from "@/lib/capi/analysis/backoff";
import { eventErrorsOf } from "@/lib/capi/analysis/event-errors";
import { troublesOf } from "@/lib/capi/analysis/troubles";
import { isFailedCall, webhookCalledIn } from "@/lib/capi/management/failed-calls";
import { outagesIn } from "@/lib/capi/management/outages";
import { backendOf } from "@/lib/capi/management/webhooks";
import type { Cluster } from "@/lib/capi/model/cluster";
import { MachineGroup } from "@/lib/capi/model/machine-group";
import { Resource } from "@/lib/capi/model/resource";
import { describeCondition, isNotTrue, isTrue } from "@/lib/kube/conditions";
import { describeEvent } from "@/lib/kube/events";
import { objectKey, refTo } from "@/lib/kube/identity";
import type { KubeObject } from "@/lib/kube/object";
import { cite, type Detection } from "./rule";

interface Report {
  resource: Resource;
  detail: string;
  since?: number;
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
  return [{ resource, detail: describeCondition(condition), since: condition.since, at: condition.since }];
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
  for (const { resource, newest, firstSeen, lastSeen = 0 } of eventErrorsOf(cluster)) {
    if (!isFailedCall(newest.message)) continue;
    const until = reports.has(resource) ? undefined : lastSeen + LONGEST_BACKOFF;
    reports.set(resource, { resource, detail: describeEvent(newest), since: firstSeen, at: lastSeen, until });
  }
  return [...reports.values()];
}

/** After an outage the old error stays until its controller retries, so it says nothing of the webhook before then. */
function retriedBy(deployment: KubeObject | undefined, { at = 0 }: Report): number | undefined {
  const upSince = deployment && new Resource(deployment).conditionsOf("Available").find(isTrue)?.since;
  return upSince !== undefined && at < upSince ? upSince + LONGEST_BACKOFF : undefined;
}

const adviceFor = ({ detail }: Report): string =>
  /x509|tls:/.test(detail)
    ? "The API server does not accept the webhook's certificate. Compare the caBundle in the webhook's configuration with the authority of its serving certificate, and check that cert-manager and its CA injector run. If the certificate was renewed, restart the webhook's Pod."
    : "Check that the API server can reach the webhook's Pods: the Service's port, network policies and firewalls. Then read the webhook's log.";

function toDetections(cluster: Cluster, report: Report): Detection[] {
  const { reader } = cluster;
  const { resource, detail, since, until } = report;
  const webhook = webhookCalledIn(reader, detail);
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
      until,
      notBefore: retriedBy(deployment, report),
      summary: `The API server fails to call ${service ? `the webhook behind ${service.name}` : "a webhook"}`,
      evidence: [cite(resource, detail)],
      advice: `${adviceFor(report)} Until then nothing that the webhook guards can be created or changed, in any cluster.`,
      blocks: holdsUpSubtree ? blockedBy(resource) : [],
      alsoBlocks: resource.ownerChain.filter((owner) => owner === resource || owner !== cluster),
    },
  ];
}

export const detectFailedCalls = (cluster: Cluster): Detection[] =>
  cluster.isDeleting || cluster.isPaused ? [] : reportsIn(cluster).flatMap((report) => toDetections(cluster, report));
