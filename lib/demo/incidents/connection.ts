import type { ClusterDraft } from "../cluster-draft";

export function loseConnection(draft: ClusterDraft, ago: number): void {
  const message = `Last successful probe at ${draft.ago(ago)}`;
  draft.newConditions(draft.cluster, ["RemoteConnectionProbe=False/ProbeFailed"], {
    ago,
    message: `Remote connection probe failed. ${message}`,
  });
  for (const { machine } of [...draft.members, ...draft.workers]) {
    draft.newConditions(machine, ["NodeHealthy=Unknown/ConnectionDown", "NodeReady=Unknown/ConnectionDown"], {
      ago,
      message,
    });
  }
  draft.count(draft.controlPlane, { replicas: draft.members.length, ready: 0 });
  for (const group of [draft.deployment, draft.machineSet])
    draft.count(group, { replicas: draft.workers.length, ready: 0 });
  draft.oldConditions(draft.deployment, ["Available=False/WaitingForAvailableMachines"], { ago });
}
