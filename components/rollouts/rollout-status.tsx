import { Status, type StatusTone } from "@/components/ui/status";
import type { Rollout } from "@/lib/api/rollouts";
import type { RolloutState } from "@/lib/api/vocabulary";

export const ROLLOUT_LOOKS: Record<RolloutState, { tone: StatusTone; word: string }> = {
  stalled: { tone: "warning", word: "Stalled" },
  unknown: { tone: "unknown", word: "Unknown" },
  paused: { tone: "paused", word: "Paused" },
  moving: { tone: "moving", word: "Moving" },
  waiting: { tone: "info", word: "Waiting" },
};

export function RolloutStatus({ rollout: { state, blockedBy } }: { rollout: Rollout }) {
  const { tone, word } = ROLLOUT_LOOKS[state];
  return <Status tone={state === "stalled" && blockedBy?.severity === "critical" ? "critical" : tone}>{word}</Status>;
}
