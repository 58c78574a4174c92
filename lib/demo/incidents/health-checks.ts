import { minutes } from "@/lib/kube/time";
import type { ClusterDraft } from "../cluster-draft";
import type { Draft } from "../draft";
import { breakNode } from "./nodes";
import { addWorker } from "./provisioning";

export function addHealthCheck(draft: ClusterDraft): Draft {
  const { name, cluster, options } = draft;
  const limit = draft.either("spec.maxUnhealthy", "spec.remediation.triggerIf.unhealthyLessThanOrEqualTo");
  const selector = { matchLabels: { "cluster.x-k8s.io/deployment-name": `${name}-workers` } };
  const healthCheck = draft.addMember(
    "MachineHealthCheck",
    `${name}-workers`,
    { age: options.age, owner: cluster },
    { spec: { clusterName: name, selector }, [limit]: "40%" },
  );
  draft.oldConditions(healthCheck, ["RemediationAllowed"], { ago: options.age });
  return healthCheck;
}

/** Two workers freeze, which is more than the health check will replace. */
export function shortCircuit(draft: ClusterDraft, ago: number): Draft {
  const healthCheck = addHealthCheck(draft);
  for (const worker of draft.workers.slice(0, 2)) breakNode(draft, worker, ago, "Kubelet stopped posting node status");
  const detail = {
    ago,
    message: "Remediation is not allowed, the number of not started or unhealthy machines exceeds the limit",
  };
  draft.oldConditions(healthCheck, ["RemediationAllowed=False/TooManyUnhealthy"], detail);
  draft.newConditions(healthCheck, ["RemediationAllowed=False/TooManyUnhealthy"], detail);
  return healthCheck;
}

/** A worker is replaced every seven minutes, just before it would have joined. */
export function loopReplacements(draft: ClusterDraft, ago: number, rounds = 7): void {
  addHealthCheck(draft);
  addWorker(draft, "node", minutes(3));
  draft.oldConditions(draft.deployment, ["Available=False/WaitingForAvailableMachines"], { ago });
  for (let round = 0; round < rounds; round++) {
    draft.event(draft.machineSet, "SuccessfulCreate", `Created Machine ${round}`, {
      ago: minutes(3 + 7 * round),
      type: "Normal",
    });
  }
}
