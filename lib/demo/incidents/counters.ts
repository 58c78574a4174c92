import { listAt, numberAt, textAt } from "@/lib/kube/fields";
import type { ClusterDraft, MachineDraft } from "../cluster-draft";
import { set, type Draft } from "../draft";

function countInto(draft: ClusterDraft, group: Draft, machines: MachineDraft[]): number {
  const isReady = ({ machine }: MachineDraft) =>
    listAt(machine, `${draft.oldStatus(machine)}.conditions`).some(
      (condition) => textAt(condition, "type") === "NodeHealthy" && textAt(condition, "status") === "True",
    );
  const ready = machines.filter(isReady).length;
  set(group, { "status.replicas": machines.length, "status.readyReplicas": ready });
  return ready;
}

/** Brings the counters in line with the Machines, as their owners' controllers would. */
export function recount(draft: ClusterDraft, ago: number): void {
  const { controlPlane, machineSet, deployment, members, workers } = draft;
  if (members.length > 0) countInto(draft, controlPlane, members);
  countInto(
    draft,
    machineSet,
    workers.filter(({ machine }) => machine.metadata.ownerReferences?.[0]?.name === machineSet.metadata.name),
  );
  const desired = numberAt(deployment, "spec.replicas") ?? 0;
  const ready = countInto(draft, deployment, workers);
  if (ready >= desired) return;
  const message = `Minimum availability requires ${desired} replicas, current ${ready} available`;
  draft.oldConditions(
    deployment,
    ["Ready=False/WaitingForAvailableMachines", "Available=False/WaitingForAvailableMachines"],
    { ago, message },
  );
  draft.newConditions(deployment, ["Available=False/NotAvailable"], { ago, message });
}
