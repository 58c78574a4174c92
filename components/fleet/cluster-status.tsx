import { Status } from "@/components/ui/status";
import type { ClusterSummary } from "@/lib/api/clusters";
import type { Tone } from "@/lib/api/views";
import type { ClusterState } from "@/lib/api/vocabulary";

export const STATE_WORDS: Record<ClusterState, string> = {
  stuck: "Stuck",
  unknown: "Unknown",
  paused: "Paused",
  progressing: "Progressing",
  healthy: "Healthy",
};

const STATE_TONES: Record<ClusterState, Tone> = {
  stuck: "critical",
  unknown: "unknown",
  paused: "paused",
  progressing: "moving",
  healthy: "fine",
};

export function ClusterStatus({ cluster: { state, severity, dueAt } }: { cluster: ClusterSummary }) {
  if (dueAt) return <Status tone="pending">{STATE_WORDS[state]}</Status>;
  const tone = state === "stuck" && severity === "warning" ? "warning" : STATE_TONES[state];
  return <Status tone={tone}>{STATE_WORDS[state]}</Status>;
}

export const versionText = ({ version, targetVersion }: ClusterSummary): string =>
  [version, targetVersion].filter(Boolean).join(" → ");

/** "2 of 3", or "12 + 1 extra" during a surge or a scale-down. */
export const replicasText = ({ ready, desired }: ClusterSummary["workers"]): string =>
  ready > desired ? `${desired} + ${ready - desired} extra` : `${ready} of ${desired}`;
