import type { ClusterDraft } from "@/lib/demo/cluster-draft";
import { annotate, set, type Draft } from "@/lib/demo/draft";

/** Names the tool that set the version of a control plane or a MachineDeployment. */
export function claimVersion(draft: ClusterDraft, group: Draft, manager: string, ago: number): void {
  const version = { "f:version": {} };
  const spec =
    group === draft.cluster
      ? { "f:topology": version }
      : group === draft.controlPlane
        ? version
        : { "f:template": { "f:spec": version } };
  set(group, { "metadata.managedFields": [{ manager, time: draft.ago(ago), fieldsV1: { "f:spec": spec } }] });
}

/** The cluster stays healthy until one of its workers is deleted. */
export function hookWorkers(draft: ClusterDraft, owner = "backup-operator"): void {
  for (const { machine } of draft.workers)
    annotate(machine, "pre-drain.delete.hook.machine.cluster.x-k8s.io/snapshot", owner);
}
