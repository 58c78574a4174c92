import type { ClusterDraft, MachineDraft } from "../cluster-draft";
import { set, type Draft } from "../draft";
import { loseNode } from "./nodes";

export function fail(draft: ClusterDraft, object: Draft, message: string, reason = "UpdateError"): void {
  const status = draft.oldStatus(object);
  set(object, { [`${status}.failureReason`]: reason, [`${status}.failureMessage`]: message });
  if (draft.generation === "v1beta1" && ["Cluster", "Machine"].includes(object.kind))
    set(object, { "status.phase": "Failed" });
}

/** What core leaves on an object after its source has failed, whether or not the source still does. */
export function copyFailure(draft: ClusterDraft, object: Draft, source: Draft, message: string): void {
  const from = `${source.apiVersion}, Kind=${source.kind} with name "${source.metadata.name}"`;
  fail(draft, object, `Failure detected from referenced resource ${from}: ${message}`);
}

export function leaveStaleFailure(
  draft: ClusterDraft,
  message = "failed to reconcile external network: expected HTTP 200, but got 502 instead",
): void {
  copyFailure(draft, draft.cluster, draft.infrastructure, message);
}

export function failInfrastructure(
  draft: ClusterDraft,
  message = "failed to find subnet: filter matched no resources",
): void {
  fail(draft, draft.infrastructure, message);
  copyFailure(draft, draft.cluster, draft.infrastructure, message);
}

export function loseServer(draft: ClusterDraft, target: MachineDraft, ago: number): void {
  const message = "The server was unexpectedly deleted";
  const { machine, infrastructure } = target;
  fail(draft, infrastructure, message);
  copyFailure(draft, machine, infrastructure, message);
  const detail = { ago, message, severity: "Error" } as const;
  draft.oldConditions(infrastructure, ["Ready=False/InstanceDeleted", "InstanceReady=False/InstanceDeleted"], detail);
  draft.oldConditions(machine, ["Ready=False/InstanceDeleted", "InfrastructureReady=False/InstanceDeleted"], detail);
  draft.newConditions(machine, ["InfrastructureReady=False/InstanceDeleted"], detail);
  loseNode(draft, target, ago);
}
