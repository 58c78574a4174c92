import type { ProvidersGlance } from "@/lib/api/views";
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import { controllersIn } from "@/lib/capi/management/controllers";
import { isRunning } from "@/lib/capi/management/installations";
import { whyProvidersUnseen } from "@/lib/capi/management/unseen-providers";
import { isCapiGroup } from "@/lib/capi/names";
import type { DiagnosisResults } from "@/lib/diagnosis/results";
import { objectKey } from "@/lib/kube/identity";
import { providerDown } from "@/lib/rules/provider-down";
import { webhookDown } from "@/lib/rules/webhook-down";

export const OUTAGE_RULES: string[] = [providerDown.id, webhookDown.id];

const unseenAt = new WeakMap<object, boolean>();

/** Cached, because every change in the fleet asks again, and a change of status alone cannot alter the answer. */
function areUnseen(reader: CacheReader): boolean {
  const unseen = unseenAt.get(reader.epoch) ?? whyProvidersUnseen(reader) !== undefined;
  unseenAt.set(reader.epoch, unseen);
  return unseen;
}

/** Every page shows this, so it reuses the outages that the rules detected, including those still pending. */
export function providersGlance(diagnosis: DiagnosisResults, reader: CacheReader): ProvidersGlance {
  const faults = diagnosis.management(reader.managementCluster)?.faults ?? [];
  const causes = faults.filter(({ rule }) => OUTAGE_RULES.includes(rule)).map(({ ownerChain }) => ownerChain[0]);
  // A webhook that looks up is known to fail only from the clusters that it holds up.
  const failing = diagnosis
    .findings()
    .filter(({ rule, managementCluster }) => rule === webhookDown.id && managementCluster === reader.managementCluster)
    .filter(({ id }) => !faults.some((fault) => fault.id === id)).length;
  if (causes.length + failing === 0) {
    const isSeen = diagnosis.hasDiagnosed(reader.managementCluster) && !areUnseen(reader);
    return { state: isSeen ? "running" : "unknown", providersDown: 0, webhooksDown: 0 };
  }
  const stopped = controllersIn(reader).flatMap((controller) =>
    isRunning(controller) ? [] : objectKey(controller.ref),
  );
  const providersDown = causes.filter((ref) => isCapiGroup(ref.group) || stopped.includes(objectKey(ref))).length;
  return { state: "down", providersDown, webhooksDown: causes.length - providersDown + failing };
}
