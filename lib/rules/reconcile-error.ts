import { nextEventBy } from "@/lib/capi/analysis/backoff";
import { hostOf } from "@/lib/capi/analysis/blocked-by";
import { accessFailureIn } from "@/lib/capi/analysis/cloud-errors";
import { eventErrorsOf, type EventError } from "@/lib/capi/analysis/event-errors";
import { type RepeatedError, awaitsLog, repeatedErrorsOf, isCloudConflict } from "@/lib/capi/analysis/logged-errors";
import { troublesOf } from "@/lib/capi/analysis/troubles";
import { isDenial } from "@/lib/capi/management/admission";
import type { Cluster } from "@/lib/capi/model/cluster";
import { ControlPlane } from "@/lib/capi/model/control-plane";
import { Machine } from "@/lib/capi/model/machine";
import { MachineGroup } from "@/lib/capi/model/machine-group";
import type { Resource } from "@/lib/capi/model/resource";
import { hasReason } from "@/lib/kube/conditions";
import { minutes } from "@/lib/kube/time";
import { seenInLog } from "./logs";
import { cite, citeEvent, defineRule, offer, type Detection } from "./rule";

const MAKES_MACHINE = /\b(?:create|apply)\b.{0,60}\bmachine\b/i;

function describe(cluster: Cluster, resource: Resource, error: string, where: string) {
  const { kind } = resource;
  const access = resource instanceof MachineGroup ? undefined : accessFailureIn(cluster, resource, error);
  const group = resource instanceof ControlPlane ? "The control plane" : `${kind} ${resource.name}`;
  return {
    object: resource,
    groupKey: hostOf(resource) instanceof Machine ? kind : undefined,
    sharedKey: access?.subject,
    stopsRepair: access && true,
    summary:
      resource instanceof MachineGroup && MAKES_MACHINE.test(error)
        ? `${group} cannot make a Machine`
        : { one: `The controller of the ${kind} keeps failing`, many: `The controller of {n} ${kind}s keeps failing` },
    advice: `Repair the cause, which only ${where}. The controller retries at ever longer intervals.`,
    remedies: [offer("reconcile-now", resource, "After the repair, wake it.")],
  };
}

const inEvents = (cluster: Cluster, { resource, newest, firstSeen, lastSeen = 0, count }: EventError): Detection => ({
  ...describe(cluster, resource, newest.message, "its Events tell"),
  since: firstSeen,
  occurrences: count,
  until: nextEventBy(firstSeen ?? lastSeen, lastSeen),
  evidence: [citeEvent(resource, newest)],
});

const inLog = (cluster: Cluster, error: RepeatedError): Detection => ({
  ...describe(cluster, error.resource, error.text, "its controller's log tells"),
  ...seenInLog(cluster, error),
});

/** A MachineSet that cannot make a Machine says why in a condition of the v1beta1 family. */
const inConditions = (cluster: Cluster): Detection[] =>
  troublesOf(cluster).flatMap(({ resource, since }) => {
    const condition = resource.isDeleting
      ? undefined
      : resource.conditionsOf("MachinesCreated").find(hasReason("MachineCreationFailed"));
    if (!condition?.message || isDenial(condition.message)) return [];
    return {
      ...describe(cluster, resource, condition.message, "its MachinesCreated condition tells"),
      since,
      evidence: [cite(resource, condition)],
      blocks: resource.ownerChain.slice(0, -1),
    };
  });

export const reconcileError = defineRule({
  id: "reconcile-error",
  scope: "cluster",
  category: "provisioning",
  explains: ["provisioning-stalled", "bootstrap-stalled", "loop", "generic"],
  joinsClusters: true,
  tenantSummary: "A controller keeps failing",
  patience: minutes(10),
  hasRecovered: ({ hasInfrastructure }) => hasInfrastructure,
  cannotTell: awaitsLog,
  detect(cluster) {
    const announced = eventErrorsOf(cluster, () => true).filter(({ count }) => count > 1);
    const logged = repeatedErrorsOf(cluster).filter(
      (error) => !isCloudConflict(cluster, error) && !announced.some(({ resource }) => resource === error.resource),
    );
    const repeated = [
      ...announced.filter(({ newest }) => !isDenial(newest.message)).map((error) => inEvents(cluster, error)),
      ...logged.map((error) => inLog(cluster, error)),
    ];
    const stated = cluster.isDeleting ? [] : inConditions(cluster);
    return [...stated, ...repeated.filter(({ object }) => !stated.some((it) => it.object === object))];
  },
});
