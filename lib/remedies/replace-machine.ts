import { claimsOnFullPools } from "@/lib/capi/analysis/address-pools";
import { hostOf } from "@/lib/capi/analysis/blocked-by";
import { healthOf } from "@/lib/capi/analysis/health";
import { providerErrorsOf } from "@/lib/capi/analysis/provider-errors";
import { Machine } from "@/lib/capi/model/machine";
import { MachineSet } from "@/lib/capi/model/machine-group";
import type { Resource } from "@/lib/capi/model/resource";
import { ANNOTATION } from "@/lib/capi/names";
import { nameOf } from "@/lib/kube/identity";
import { hasAnnotation } from "@/lib/kube/object";
import { stakeOf } from "./at-stake";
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
import { machineDeleted, REPLACEMENT_TAKES, successorReady } from "./milestones";
import { defineRemedy, guard } from "./remedy";
import { gitOpsWarnings, hookWarnings, selfManagementWarnings } from "./warnings";

const isWorker = (target: Resource): target is Machine => target instanceof Machine && !target.isControlPlane;

const machineSetOf = (target: Resource): MachineSet | undefined =>
  isWorker(target) && target.parent instanceof MachineSet ? target.parent : undefined;

// It deletes, rather than asking a health check to: a remediate-machine annotation that is ignored now fires later.
export const replaceMachine = defineRemedy({
  id: "replace-machine",
  title: "Replace a worker",
  verb: "Delete Machine",
  destructive: true,
  readsWorkload: true,
  preconditions: {
    caution: (name) => `Do not delete ${name} as things stand`,
    check(subject) {
      const { target } = subject;
      const machineSet = machineSetOf(target);
      const maker = machineSet?.successorSet;
      const hasFailed = target.subtree.some(({ failure }) => failure);
      const hasStaleError =
        subject.cluster &&
        providerErrorsOf(subject.cluster).some(({ holder, nature }) => nature === "stale" && hostOf(holder) === target);
      const fullPools = claimsOnFullPools(subject.reader, target.subtree).map(({ pool }) => pool);
      return [
        guard(
          "worker",
          "It is a worker that a MachineSet will replace",
          isWorker(target)
            ? !machineSet && "No MachineSet owns it, so nothing would replace it"
            : "Only a worker Machine can be replaced this way",
        ),
        guard(
          "unhealthy",
          "It is not healthy",
          !hasFailed && healthOf(target).state === "ready" && "It is healthy",
          !hasFailed && hasStaleError && "Its Node is healthy, and the error on its server may be stale",
        ),
        ...fullPools
          .slice(0, 1)
          .map((pool) =>
            guard("address", "A new Machine would get an address", `Its ${pool.kind} has no free address`),
          ),
        guard(
          "not-protected",
          "Nobody has excluded it from remediation",
          hasAnnotation(target.object, ANNOTATION.skipRemediation) &&
            `It has the annotation ${ANNOTATION.skipRemediation}`,
        ),
        canMakeMachines(subject, maker),
        passesPreflight(subject, maker),
        // It takes the MachineDeployment to hand a Machine from an old MachineSet to the current one.
        notPaused(subject, machineSet, maker, maker === machineSet ? undefined : maker?.parent),
        notDeleting(subject),
        connected(subject),
        noActiveTwin(subject),
      ];
    },
  },
  propose(situation) {
    const { target } = situation;
    const stake = stakeOf(situation);
    return {
      cost: `Drains and deletes ${nameOf(target)} and its server, with whatever is on its local disks. Its MachineSet makes a new one. This cannot be undone.`,
      guards: [successorCanCome(situation), inView(situation)],
      changes: machineSetOf(target) ? [{ description: `Delete ${nameOf(target)}`, on: target }] : [],
      takes: REPLACEMENT_TAKES,
      stake,
      warnings: [
        ...(stake?.warnings ?? []),
        ...hookWarnings(situation, isWorker(target) ? [target] : []),
        ...selfManagementWarnings(situation),
        ...gitOpsWarnings(target, "may create it again"),
      ],
    };
  },
  progress: (aftermath) => [machineDeleted(aftermath), ...successorReady(aftermath)],
});
