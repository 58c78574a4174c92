// The Pods that die with a Machine's server, for the plans that end one.
import { listNames } from "@/lib/api/words";
import { Machine } from "@/lib/capi/model/machine";
import { drainsOf, staysOnNode } from "@/lib/workloads/drains";
import { citePod } from "@/lib/workloads/explanations";
import { toEvidence } from "@/lib/workloads/inspection";
import { idOf } from "@/lib/workloads/workload";
import type { Situation, Stake } from "./remedy";

/** The Pods that would lose something come first. Undefined if workload clusters are not read. */
export function stakeOf({ target, cluster, workloadReading, now }: Situation): Stake | undefined {
  if (!workloadReading || !cluster || !(target instanceof Machine)) return undefined;
  const { workload, problem } = workloadReading;
  if (!workload)
    return {
      pods: toEvidence(now, [], problem),
      loss: "unknown",
      warnings: ["Refloat could not see which Pods would die."],
    };
  const stays = staysOnNode(workload);
  const localClaims = new Set(workload.volumes.flatMap(({ isLocal, claim }) => (isLocal ? [claim] : [])));
  const { blockers = [] } = drainsOf(cluster, workload, now).find(({ machine }) => machine === target) ?? {};
  const rows = workload.pods
    .filter((pod) => pod.node !== undefined && pod.node === target.nodeName && !pod.hasFinished && !stays(pod))
    .map((pod) => {
      const local = [
        ...pod.localVolumes,
        ...pod.claims
          .filter((claim) => localClaims.has(`${pod.namespace}/${claim}`))
          .map((claim) => `the local volume of ${claim}`),
      ];
      const mayBeLocal = workload.unread.volumes !== undefined && pod.claims.length > 0;
      const blocker = blockers.find((it) => it.pod === pod);
      const marks = [
        local.length > 0 && `Loses local data: ${listNames(local)}`,
        mayBeLocal && "Its volumes may be local: they could not be read",
        !pod.controller && "No controller will make it again",
        blocker && `It holds up a drain: ${blocker.reason}`,
      ].filter(Boolean);
      return { pod, marks, isLoss: local.length > 0 || !pod.controller || mayBeLocal };
    })
    .sort((a, b) => b.marks.length - a.marks.length);
  const cited = rows.map(({ pod, marks }) =>
    citePod(pod, marks.join(". ") || `Its ${pod.controller?.kind} will make another`),
  );
  const lost = rows.flatMap(({ pod, isLoss }) => (isLoss ? idOf(pod) : []));
  return {
    pods: toEvidence(now, cited),
    loss: lost.length > 0 ? "some" : "none",
    warnings: lost.length > 0 ? [`Local data, or the Pod itself, may be lost for good: ${listNames(lost)}.`] : [],
  };
}
