import { saysServerIsGone } from "@/lib/capi/analysis/cloud-errors";
import { isIgnoredByCore, type FailureAssessment } from "@/lib/capi/analysis/failure-source";
import { errorsOn } from "@/lib/capi/analysis/status-errors";
import type { Cluster } from "@/lib/capi/model/cluster";
import { Machine } from "@/lib/capi/model/machine";
import { isNotTrue } from "@/lib/kube/conditions";
import { citeFailure, failingSince, failuresIn, isLastingConflict, pointToLog } from "./failures";
import { orReplace } from "./replacement";
import { cite, citeConditions, defineRule, type Detection } from "./rule";

function describeSources({ sources }: FailureAssessment) {
  return sources.flatMap(({ ref, state, target }) => {
    if (target) return citeConditions(ref, target.conditionsOf("Ready").filter(isNotTrue));
    return [cite(ref, state === "missing" ? "No longer exists" : "Cannot be read, so the failure may be stale")];
  });
}

function adviceOn(machine: Machine, { failure, state }: FailureAssessment): Pick<Detection, "advice" | "remedies"> {
  if (state === "unproven")
    return orReplace(
      machine,
      "Its provider no longer reports this error, but nothing shows that the Machine works again. Check its server and its Node.",
      "If it is beyond repair",
    );
  if (machine.hasInfrastructure && saysServerIsGone({ reason: failure.reason, message: failure.cause }))
    return orReplace(machine, "No provider makes a lost server again.", "Once you have checked that it is gone");
  return orReplace(
    machine,
    "Repair the cause in the message if a new server would meet it too. Clearing the failure would only hide it.",
    "After that",
  );
}

function onMachine(cluster: Cluster, machine: Machine, assessment: FailureAssessment): Detection {
  const role = machine.isControlPlane ? "control plane" : "worker";
  const { node } = machine;
  return {
    object: machine,
    groupKey: `${role} ${assessment.failure.reason}`,
    since: failingSince(cluster, assessment.holder),
    summary: {
      one: `A ${role} Machine is marked as failed`,
      many: `{n} ${role} Machines are marked as failed`,
    },
    evidence: [
      citeFailure(assessment),
      ...describeSources(assessment),
      ...(node.state === "missing" ? citeConditions(machine, node.conditions) : []),
      ...(node.state === "healthy" ? [cite(machine, `Node ${machine.nodeName} is still reported healthy`)] : []),
    ],
    ...adviceOn(machine, assessment),
  };
}

function elsewhere(cluster: Cluster, assessment: FailureAssessment): Detection {
  const { holder } = assessment;
  const log = pointToLog(cluster, holder);
  return {
    object: holder,
    since: failingSince(cluster, holder),
    undated: true,
    summary: `The ${holder.kind} is marked as failed`,
    evidence: [citeFailure(assessment), ...log.evidence, ...describeSources(assessment)],
    advice: log.advise(
      assessment.state === "unproven"
        ? "Its source no longer reports this error, but is not known to be ready. Check the objects in the evidence."
        : "Repair the cause in the message. A provider that goes on reconciling then clears its own failure, and only the copy is left to clear.",
    ),
  };
}

export const terminalFailure = defineRule({
  id: "terminal-failure",
  scope: "cluster",
  explains: ["provisioning", "workload-unreachable", "node", "control-plane", "loop", "generic"],
  patience: 0,
  hasRecovered: (machine) => machine.hasInfrastructure && (!machine.failure || machine.node.state === "healthy"),
  detect(cluster) {
    const lasting = failuresIn(cluster).filter(
      ({ state, holder }) => state !== "stale" && !holder.ownerChain.some(({ isDeleting }) => isDeleting),
    );
    const isCopy = ({ holder }: FailureAssessment) =>
      holder.links.some(({ target }) => lasting.some((other) => other.holder === target));
    const isInert = ({ holder, state }: FailureAssessment) => state === "unproven" && isIgnoredByCore(holder);
    // The error on the source object is the cause. Core's copy of it matters only once that error is gone.
    const isSuperseded = ({ holder, state, sources }: FailureAssessment) =>
      state === "unproven" && holder === cluster && sources.some(({ target }) => target && errorsOn(target).length > 0);
    return lasting
      .filter(
        (assessment) =>
          !isCopy(assessment) && !isSuperseded(assessment) && !isInert(assessment) && !isLastingConflict(assessment),
      )
      .map((assessment) => {
        const machine = assessment.holder.ownerChain.find((resource) => resource instanceof Machine);
        return machine ? onMachine(cluster, machine, assessment) : elsewhere(cluster, assessment);
      });
  },
});
