import type { MachineGroup } from "@/lib/capi/model/machine-group";
import { ANNOTATION } from "@/lib/capi/names";
import { timeAt } from "@/lib/kube/fields";
import { claimOn } from "@/lib/kube/object";
import { minutes } from "@/lib/kube/time";
import { cite, defineRule, type Detection } from "./rule";

function detectOnGroup(group: MachineGroup): Detection[] {
  const { name, object, desired, autoscalerMinimum: minimum } = group;
  if (group.isDeleting || desired === undefined || minimum === undefined || desired >= minimum) return [];
  const claim = claimOn(object, "replicas");
  return [
    {
      object: group,
      since: timeAt(claim, "time") ?? group.createdAt,
      // The annotation may have been raised later.
      undated: true,
      summary: `${group.kind} ${name} is scaled to ${desired}, below its autoscaler minimum of ${minimum}`,
      evidence: [
        cite(group, `spec.replicas is ${desired}${claim ? `, set by ${claim.manager}` : ""}`),
        cite(group, `The annotation ${ANNOTATION.autoscalerMinSize} is ${minimum}`),
      ],
      advice: `By default the autoscaler adds Machines only for pending Pods, and does not restore its minimum. Scale the group to ${minimum}, or lower the annotation if this size is meant.`,
    },
  ];
}

export const belowAutoscalerMinimum = defineRule({
  id: "below-autoscaler-minimum",
  scope: "cluster",
  patience: minutes(15),
  detect: (cluster) => (cluster.isDeleting ? [] : cluster.workerGroups.flatMap(detectOnGroup)),
});
