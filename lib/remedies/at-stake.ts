// The Pods that die with a Machine's server, for the plans that end one.
import type { WorkloadEvidence } from "@/lib/api/workloads";
import { listNames } from "@/lib/api/words";
import { Machine } from "@/lib/capi/model/machine";
import { drainsOf, staysOnNode } from "@/lib/workloads/drains";
import { citePod } from "@/lib/workloads/explanations";
import { toEvidence } from "@/lib/workloads/inspection";
import { idOf } from "@/lib/workloads/workload";
import type { Situation } from "./remedy";

interface Stake {
  /** Those that would lose something come first. Absent if the workload cluster is not read. */
  podsAtStake?: WorkloadEvidence;
  /** A group of plans shows only their warnings until one is unfolded. */
  warnings: string[];
}

export function stakeOf({ target, cluster, workloadReading, now }: Situation): Stake {
  if (!workloadReading || !cluster || !(target instanceof Machine)) return { warnings: [] };
  const { workload, problem } = workloadReading;
  if (!workload) return { podsAtStake: toEvidence(now, [], problem), warnings: [] };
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
      const blocker = blockers.find((it) => it.pod === pod);
      const marks = [
        local.length > 0 && `Loses local data: ${listNames(local)}`,
        workload.unread.volumes && pod.claims.length > 0 && "Its volumes may be local: they could not be read",
        !pod.controller && "No controller will make it again",
        blocker && `It holds up a drain: ${blocker.reason}`,
      ].filter(Boolean);
      return { pod, marks, isLoss: local.length > 0 || !pod.controller };
    })
    .sort((a, b) => b.marks.length - a.marks.length);
  const cited = rows.map(({ pod, marks }) =>
    citePod(pod, marks.join(". ") || `Its ${pod.controller?.kind} will make another`),
  );
  const lost = rows.flatMap(({ pod, isLoss }) => (isLoss ? idOf(pod) : []));
  return {
    podsAtStake: toEvidence(now, cited),
    warnings: lost.length > 0 ? [`Local data, or the Pod itself, would be lost for good: ${listNames(lost)}.`] : [],
  };
}
