import type { Machine } from "@/lib/capi/model/machine";
import { MachineGroup } from "@/lib/capi/model/machine-group";
import { differ, withoutSuffix } from "@/lib/capi/versions";
import { minutes } from "@/lib/kube/time";
import { cite, defineRule, type Detection } from "./rule";
import { byGroup } from "./wording";

/** A provider that upgrades in place may change the kubelet first, and the Machine's spec later or never. */
function hasWrongKubelet(machine: Machine): boolean {
  const { parent, kubeletVersion = "", isKubeletAtVersion, isDeleting, inPlaceUpdate } = machine;
  if (isKubeletAtVersion !== false || isDeleting || inPlaceUpdate) return false;
  const next = parent instanceof MachineGroup ? parent.version : undefined;
  return next === undefined || differ(withoutSuffix(kubeletVersion), withoutSuffix(next));
}

function toDetection(machine: Machine): Detection {
  const { kubeletVersion, version } = machine;
  return {
    object: machine,
    ...byGroup(machine, "kubelet", `${kubeletVersion} ${version}`),
    since: machine.createdAt,
    // A package upgrade on the server changes the kubelet too.
    undated: true,
    summary: {
      one: `A Machine asks for ${version}, but its kubelet is ${kubeletVersion}`,
      many: `{n} Machines ask for ${version}, but run the kubelet ${kubeletVersion}`,
    },
    evidence: [cite(machine, `spec.version is ${version}, and Node ${machine.nodeName} reports ${kubeletVersion}`)],
    advice: `The image decides what a Node runs. Point the group at a template whose image has ${version}, unless someone changed the kubelet on the server.`,
  };
}

export const kubeletVersionMismatch = defineRule({
  id: "kubelet-version-mismatch",
  scope: "cluster",
  explains: ["loop", "generic"],
  patience: minutes(15),
  hasRecovered: (machine) => machine.nodeName !== undefined && !hasWrongKubelet(machine),
  detect: (cluster) => (cluster.isDeleting ? [] : cluster.machines.filter(hasWrongKubelet).map(toDetection)),
});
