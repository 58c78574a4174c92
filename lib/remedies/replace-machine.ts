import { healthOf } from "@/lib/capi/analysis/health";
import { Machine } from "@/lib/capi/model/machine";
import { MachineSet } from "@/lib/capi/model/machine-group";
import { ANNOTATION } from "@/lib/capi/names";
import { hasAnnotation } from "@/lib/kube/object";
import { canMakeMachines, connected, inView, noActiveTwin, notDeleting, notPaused } from "./guards";
import { defineRemedy, guard, nameOf } from "./remedy";
import { gitOpsWarnings, selfManagementWarnings } from "./warnings";

// It deletes, rather than asking a health check to: a remediate-machine annotation that is ignored now fires later.
export const replaceMachine = defineRemedy({
  id: "replace-machine",
  title: "Replace a worker",
  verb: "Delete Machine",
  destructive: true,
  propose(situation) {
    const { target } = situation;
    const isWorker = target instanceof Machine && !target.isControlPlane;
    const machineSet = isWorker && target.parent instanceof MachineSet ? target.parent : undefined;
    const isWell = healthOf(target).state === "ready" && !target.subtree.some(({ failure }) => failure);
    return {
      cost: `Drains and deletes ${nameOf(target)} and its server, with whatever is on its local disks. Its MachineSet makes a new one. This cannot be undone.`,
      guards: [
        guard(
          "worker",
          "It is a worker that a MachineSet will replace",
          isWorker
            ? !machineSet && "No MachineSet owns it, so nothing would replace it"
            : "Only a worker Machine can be replaced this way",
        ),
        guard("unhealthy", "It is not healthy", isWell && "It is healthy"),
        guard(
          "not-protected",
          "Nobody has excluded it from remediation",
          hasAnnotation(target.object, ANNOTATION.skipRemediation) &&
            `It has the annotation ${ANNOTATION.skipRemediation}`,
        ),
        canMakeMachines(situation, machineSet),
        notPaused(situation, machineSet),
        notDeleting(situation),
        connected(situation),
        noActiveTwin(situation),
        inView(situation),
      ],
      changes: machineSet ? [{ description: `Delete ${nameOf(target)}`, on: target }] : [],
      warnings: [...selfManagementWarnings(situation), ...gitOpsWarnings(target, "may create it again")],
    };
  },
});
