import { assessFailure } from "@/lib/capi/analysis/failure-source";
import { hasBadNode } from "@/lib/capi/analysis/service-level";
import type { Cluster } from "@/lib/capi/model/cluster";
import { ControlPlane } from "@/lib/capi/model/control-plane";
import { describeLimit, watches } from "@/lib/capi/model/health-checks";
import type { Machine } from "@/lib/capi/model/machine";
import { MachineGroup } from "@/lib/capi/model/machine-group";
import type { Resource } from "@/lib/capi/model/resource";
import { ANNOTATION } from "@/lib/capi/names";
import { describeCondition, hasReason, isFalse, timesOf } from "@/lib/kube/conditions";
import { earliest, latest, minutes } from "@/lib/kube/time";
import { everyNodeIsBad } from "./node-unhealthy";
import { cite, citeConditions, defineRule, type Detection } from "./rule";

const failedChecks = (machine: Machine) => machine.conditionsOf("HealthCheckSucceeded").filter(isFalse);

function overTheLimit(cluster: Cluster, healthCheck: Resource): Detection[] {
  const conditions = healthCheck.conditionsOf("RemediationAllowed").filter(hasReason("TooManyUnhealthy"));
  if (conditions.length === 0) return [];
  // Machines that have not started count against the limit too, but then it is their start that needs repair.
  const waiting = cluster.machines.filter(
    (machine) =>
      watches(healthCheck, machine) &&
      !machine.isDeleting &&
      machine.nodeName &&
      (hasBadNode(machine) || (failedChecks(machine).length > 0 && assessFailure(cluster, machine)?.state !== "stale")),
  );
  if (waiting.length === 0 || everyNodeIsBad(cluster)) return [];
  const limit = describeLimit(healthCheck);
  return [
    {
      object: healthCheck,
      since: latest([earliest(timesOf(conditions)), earliest(waiting.map((machine) => machine.node.since))]),

      summary: "More Machines are unhealthy than a health check allows, so it replaces none",
      evidence: [
        ...(limit ? [cite(healthCheck, limit)] : []),
        ...conditions.slice(0, 1).map((condition) => cite(healthCheck, describeCondition(condition))),
        ...waiting.slice(0, 3).flatMap((machine) => citeConditions(machine, machine.node.conditions).slice(0, 1)),
      ],
      advice:
        "Find out why so many failed at once. If new Machines would be fine, raise the limit for a while, and the health check replaces them.",
      blocks: waiting,
    },
  ];
}

function declined(machine: Machine): Detection[] {
  const conditions = machine.conditionsOf("OwnerRemediated").filter(isFalse);
  const owner = machine.parent;
  if (conditions.length === 0 || machine.isDeleting || !(owner instanceof MachineGroup)) return [];
  // An owner replaces few Machines at a time, so one that is still leaving or joining is what the rest wait for.
  if (owner.machines.some((other) => other !== machine && (other.isDeleting || !other.nodeName))) return [];
  const isHeldByAnnotation = owner instanceof ControlPlane && owner.isRemediating;
  return [
    {
      object: isHeldByAnnotation ? owner : machine,
      groupKey: owner.key,
      since: latest([
        earliest(timesOf([...conditions, ...failedChecks(machine)])),
        ...owner.machines.map(({ createdAt }) => createdAt),
      ]),
      waiting: conditions.every(hasReason("WaitingForRemediation"))
        ? "Waiting for an unhealthy Machine to be replaced"
        : undefined,
      summary: {
        one: `The ${owner.kind} does not replace an unhealthy Machine`,
        many: `The ${owner.kind} does not replace {n} unhealthy Machines`,
      },
      evidence: [
        ...(isHeldByAnnotation
          ? [
              cite(
                owner,
                `Still has the annotation ${ANNOTATION.remediationInProgress}, and no Machine is being replaced`,
              ),
            ]
          : []),
        ...citeConditions(machine, [...conditions, ...failedChecks(machine)]),
      ],
      advice: isHeldByAnnotation
        ? "The annotation is left from an earlier remediation, and holds back the next. Check that the earlier one is over and that the other members are healthy, then remove it."
        : "The message says why the owner declines, such as a quorum at risk, a retry limit or a failed preflight check. With the OnDelete strategy, old Machines must be deleted by hand.",
      blocks: [machine],
    },
  ];
}

export const remediationBlocked = defineRule({
  id: "remediation-blocked",
  scope: "cluster",
  category: "workload",
  explains: ["node-unhealthy", "control-plane", "unexplained"],
  patience: minutes(10),
  detect: (cluster) =>
    cluster.isDeleting
      ? []
      : [
          ...cluster.healthChecks.flatMap((healthCheck) => overTheLimit(cluster, healthCheck)),
          ...cluster.machines.flatMap(declined),
        ],
});
