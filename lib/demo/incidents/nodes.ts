import type { ClusterDraft, MachineDraft } from "../cluster-draft";
import { recount } from "./counters";

const hasAgent = (draft: ClusterDraft, target: MachineDraft) =>
  draft.options.controlPlane === "CK8s" && draft.members.includes(target);

export function loseNode(draft: ClusterDraft, target: MachineDraft, ago: number): void {
  const { machine } = target;
  const message = `Node ${machine.metadata.name} has been deleted while the Machine still exists`;
  draft.oldConditions(machine, ["NodeHealthy=False/NodeNotFound"], { ago, severity: "Error" });
  draft.newConditions(machine, ["NodeHealthy=False/NodeDeleted", "NodeReady=False/NodeDeleted"], { ago, message });
  draft.newConditions(machine, ["Ready=False/NotReady", "Available=False/NotReady"], { ago });
  recount(draft, ago);
  if (!draft.members.includes(target)) return;
  const types = hasAgent(draft, target) ? ["AgentHealthy"] : ["APIServerPodHealthy", "EtcdPodHealthy"];
  const conditions = types.map((type) => `${type}=False/PodFailed`);
  draft.oldConditions(machine, conditions, { ago, severity: "Error", message: "Missing node" });
}

export function breakNode(
  draft: ClusterDraft,
  target: MachineDraft,
  ago: number,
  kubeletSays = "PLEG is not healthy",
): void {
  const { machine } = target;
  const message = `* Node.Ready: ${kubeletSays}`;
  draft.oldConditions(machine, ["NodeHealthy=False/NodeConditionsFailed"], {
    ago,
    message: "Node condition Ready is False",
  });
  draft.newConditions(machine, ["NodeHealthy=False/NodeNotHealthy", "NodeReady=False/NodeNotReady"], { ago, message });
  draft.newConditions(machine, ["Ready=False/NotReady", "Available=False/NotReady"], { ago });
  recount(draft, ago);
}
