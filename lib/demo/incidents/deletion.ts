import type { ClusterDraft, MachineDraft } from "../cluster-draft";
import { digest, set } from "../draft";

/** Each stage as a v1beta1 condition, as the reason of the v1beta2 one, and with the field that times it. */
const STAGES = {
  preDrain: ["PreDrainDeleteHookSucceeded=False/WaitingExternalHook", "WaitingForPreDrainHook"],
  drain: ["DrainingSucceeded=False/Draining", "DrainingNode", "nodeDrainStartTime"],
  volumes: [
    "VolumeDetachSucceeded=False/WaitingForVolumeDetach",
    "WaitingForVolumeDetach",
    "waitForNodeVolumeDetachStartTime",
  ],
  preTerminate: ["PreTerminateDeleteHookSucceeded=False/WaitingExternalHook", "WaitingForPreTerminateHook"],
  infrastructure: ["NodeHealthy=False/Deleting", "WaitingForInfrastructureDeletion"],
} as const;

export function holdDeletion(
  draft: ClusterDraft,
  { machine }: MachineDraft,
  stage: keyof typeof STAGES,
  ago: number,
  message?: string,
): void {
  const [oldCondition, reason, timeField] = STAGES[stage];
  const detailed = draft.placement.release !== "v1.6";
  set(machine, { "metadata.deletionTimestamp": draft.ago(ago), "status.phase": "Deleting" });
  if (timeField && detailed) set(machine, { [`status.deletion.${timeField}`]: draft.ago(ago) });
  draft.oldConditions(machine, [oldCondition], {
    ago,
    severity: "Info",
    message: detailed && stage === "drain" ? message : undefined,
  });
  draft.newConditions(machine, [`Deleting=True/${reason}`], { ago, message });
  draft.newConditions(machine, ["Ready=False/NotReady", "Available=False/NotReady"], { ago });
}

/** A Pod that every cluster runs, and that ignores its termination. */
export function hangOnLogShipper(draft: ClusterDraft, ago: number): void {
  const suffix = digest(draft.name).replace(/[ae]/g, "x").slice(0, 5);
  const message =
    `Drain not completed yet (started at ${draft.ago(ago)}):\n` +
    `* Pod logging/log-shipper-6f7c9d8b54-${suffix}: deletionTimestamp set, but still not removed from the Node`;
  holdDeletion(draft, draft.worker(), "drain", ago, message);
}

export function blockDrain(
  draft: ClusterDraft,
  target: MachineDraft,
  ago: number,
  workload = "billing/ledger-db",
): void {
  const message =
    `Drain not completed yet (started at ${draft.ago(ago)}):\n` +
    `* Pod ${workload}-0: cannot evict pod as it would violate the pod's disruption budget. ` +
    `The disruption budget ${workload.split("/").at(-1)} needs 1 healthy pods and has 1 currently`;
  holdDeletion(draft, target, "drain", ago, message);
}
