// Shared by the rules whose way out may be to replace a Machine.
import { quorumWithout } from "@/lib/capi/analysis/removal";
import { ControlPlane } from "@/lib/capi/model/control-plane";
import type { Machine } from "@/lib/capi/model/machine";
import { offer, type Detection } from "./rule";

/** No remedy replaces a control plane Machine, so the advice itself must mind the quorum. */
function adviceOnMember(machine: Machine, when: string): string {
  if (!(machine.parent instanceof ControlPlane)) return "Do not delete it: no control plane would replace it.";
  const { healthyOthers, members, needed } = quorumWithout(machine.parent, machine);
  if (machine.nodeName && healthyOthers < needed)
    return `Do not delete it: ${healthyOthers} of ${members} members are known to be healthy, and a quorum needs ${needed}.`;
  return `${when}, replace it through its control plane provider, which must take it out of etcd first.`;
}

/** `when` opens the sentence that recommends the replacement, as in "If it is beyond repair". */
export const orReplace = (machine: Machine, advice: string, when: string): Pick<Detection, "advice" | "remedies"> =>
  machine.isControlPlane
    ? { advice: `${advice} ${adviceOnMember(machine, when)}` }
    : { advice, remedies: [offer("replace-machine", machine, `${when}, replace the Machine.`)] };
