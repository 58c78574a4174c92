import type { Guard } from "@/lib/api/plans";
import { count } from "@/lib/api/words";
import { healthOf } from "@/lib/capi/analysis/health";
import { stepOf } from "@/lib/capi/analysis/rollouts";
import { ControlPlane } from "@/lib/capi/model/control-plane";
import { MachineDeployment, type MachineGroup } from "@/lib/capi/model/machine-group";
import type { Resource } from "@/lib/capi/model/resource";
import { SUPPORTED_CONTROL_PLANES } from "@/lib/capi/providers";
import { nameOf } from "@/lib/kube/identity";
import {
  canMakeMachines,
  connected,
  inView,
  noActiveTwin,
  notDeleting,
  notPaused,
  passesPreflight,
  successorCanCome,
} from "./guards";
import { isNewerThan, isReady, milestone, REPLACEMENT_TAKES } from "./milestones";
import { defineRemedy, guard, type Situation, type Subject } from "./remedy";
import { gitOpsWarnings, hookWarnings, selfManagementWarnings, topologyWarnings } from "./warnings";

function controlPlaneIsFit({ cluster }: Subject): Guard {
  const controlPlane = cluster?.controlPlane?.target;
  const machines = controlPlane?.machines ?? [];
  return guard(
    "control-plane-healthy",
    "The control plane is healthy",
    controlPlane
      ? healthOf(controlPlane).state !== "ready" && "The control plane is not ready and at rest"
      : "The control plane is not visible",
    ...machines.map(
      (machine) => !controlPlane?.isHealthyMember(machine) && `${machine.name} is not known to be healthy`,
    ),
  );
}

function certificatesAreValid({ cluster, now }: Situation): Guard {
  const machines = cluster?.controlPlane?.target?.machines ?? [];
  return guard(
    "certificates-valid",
    "No control plane certificate is reported to have expired",
    machines.some(({ certificatesExpireAt = Infinity }) => certificatesExpireAt <= now) &&
      "The control plane's certificates have expired, so a rollout cannot run",
  );
}

const groupOf = (target: Resource | undefined): MachineGroup | undefined =>
  target instanceof MachineDeployment || (target instanceof ControlPlane && target.membership) ? target : undefined;

export const rollOut = defineRemedy({
  id: "roll-out",
  title: "Roll out",
  verb: "Replace every Machine",
  destructive: true,
  preconditions: {
    caution: (name) => `Do not roll out ${name} as things stand`,
    check(subject) {
      const group = groupOf(subject.target);
      return [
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
        controlPlaneIsFit(subject),
        canMakeMachines(subject, group),
        passesPreflight(subject, group instanceof MachineDeployment ? group : undefined),
        notPaused(subject),
        notDeleting(subject),
        connected(subject),
        noActiveTwin(subject),
      ];
    },
  },
  propose(situation) {
    const { target, stamp } = situation;
    const group = groupOf(target);
    const machines = group?.machines ?? [];
    const spec = target.isModern ? { rollout: { after: stamp } } : { rolloutAfter: stamp };
    const description = `Ask ${nameOf(target)} to replace every Machine older than now`;
    return {
      cost: `Replaces ${group ? count(machines.length, "Machine") : "the Machines"} of ${nameOf(target)}, step by step. It needs spare quota, restarts the pods on them, and cannot be called back.`,
      guards: [certificatesAreValid(situation), successorCanCome(situation), inView(situation)],
      takes: REPLACEMENT_TAKES * Math.max(1, machines.length),
      changes: group ? [{ description, on: target, patch: { spec } }] : [],
      warnings: [
        ...hookWarnings(situation, machines),
        ...selfManagementWarnings(situation),
        ...gitOpsWarnings(target),
        ...topologyWarnings(
          target,
          "From Cluster API v1.13 on, a rollout time in the Cluster's topology overrides this one.",
        ),
      ],
    };
  },
  progress({ target, baseline }) {
    const { machines = [], desired = 1 } = groupOf(target) ?? {};
    const old = machines.filter((machine) => !isNewerThan(baseline, machine));
    const ready = machines.filter((machine) => isNewerThan(baseline, machine) && isReady(machine)).length;
    const changing = machines.find((machine) => !isReady(machine));
    return [
      milestone(
        `${Math.min(ready, desired)} of ${desired} new Machines are ready`,
        ready >= desired,
        changing && stepOf(changing),
      ),
      milestone("The old Machines are deleted", target !== undefined && old.length === 0, `${old.length} left`),
    ];
  },
});
