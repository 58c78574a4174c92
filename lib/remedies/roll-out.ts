import type { Guard } from "@/lib/api/plans";
import { count } from "@/lib/api/words";
import { healthOf } from "@/lib/capi/analysis/health";
import { ControlPlane } from "@/lib/capi/model/control-plane";
import { MachineDeployment } from "@/lib/capi/model/machine-group";
import { SUPPORTED_CONTROL_PLANES } from "@/lib/capi/providers";
import { canMakeMachines, connected, inView, noActiveTwin, notDeleting, notPaused } from "./guards";
import { defineRemedy, guard, nameOf, type Situation } from "./remedy";
import { gitOpsWarnings, selfManagementWarnings, topologyWarnings } from "./warnings";

function controlPlaneIsFit({ cluster, now }: Situation): Guard {
  const controlPlane = cluster?.controlPlane?.target;
  const machines = controlPlane?.machines ?? [];
  return guard(
    "control-plane-healthy",
    "The control plane is healthy, so preflight checks will pass",
    controlPlane
      ? healthOf(controlPlane).state !== "ready" && "The control plane is not ready and at rest"
      : "The control plane is not visible",
    ...machines.map(
      (machine) => !controlPlane?.isHealthyMember(machine) && `${machine.name} is not known to be healthy`,
    ),
    machines.some(({ certificatesExpireAt = Infinity }) => certificatesExpireAt <= now) &&
      "Its certificates have expired, so a rollout cannot run",
  );
}

export const rollOut = defineRemedy({
  id: "roll-out",
  title: "Roll out",
  verb: "Replace every Machine",
  destructive: true,
  propose(situation) {
    const { target, stamp } = situation;
    const group =
      target instanceof MachineDeployment || (target instanceof ControlPlane && target.membership) ? target : undefined;
    const spec = target.isModern ? { rollout: { after: stamp } } : { rolloutAfter: stamp };
    const description = `Ask ${nameOf(target)} to replace every Machine older than now`;
    return {
      cost: `Replaces ${group ? count(group.machines.length, "Machine") : "the Machines"} of ${nameOf(target)}, step by step. It needs spare quota, restarts the pods on them, and cannot be called back.`,
      guards: [
        guard(
          "supported",
          "It can be told to roll out",
          !group && `Only a MachineDeployment, or a ${SUPPORTED_CONTROL_PLANES} control plane, can be rolled out`,
        ),
        guard(
          "at-rest",
          "No rollout is running or held",
          group?.isRollingOut && "A rollout is running, and the Machines that it has just made would be replaced again",
          group?.isRolloutHeld && "Its rollouts are paused, or wait for Machines to be deleted by hand",
        ),
        controlPlaneIsFit(situation),
        canMakeMachines(situation, group),
        notPaused(situation),
        notDeleting(situation),
        connected(situation),
        noActiveTwin(situation),
        inView(situation),
      ],
      changes: group ? [{ description, on: target, patch: { spec } }] : [],
      warnings: [
        ...selfManagementWarnings(situation),
        ...gitOpsWarnings(target),
        ...topologyWarnings(
          target,
          "From Cluster API v1.13 on, a rollout time in the Cluster's topology overrides this one.",
        ),
      ],
    };
  },
});
