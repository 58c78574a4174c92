import { useIsCurrent } from "@/components/live/live-provider";
import type { Tone } from "@/lib/api/views";
import { Icon, type IconName } from "./icon";

export type StatusTone = Tone | "info" | "pending" | "ready";

const LOOKS: Record<StatusTone, { icon: IconName; text: string }> = {
  critical: { icon: "diamond", text: "font-semibold text-critical" },
  warning: { icon: "triangle", text: "font-semibold text-warning" },
  pending: { icon: "clock", text: "font-semibold text-warning" },
  unknown: { icon: "question", text: "font-semibold text-ink" },
  paused: { icon: "pause", text: "font-medium text-ink" },
  moving: { icon: "turning", text: "text-moving" },
  info: { icon: "info", text: "text-muted" },
  ready: { icon: "ring", text: "text-muted" },
  fine: { icon: "check", text: "text-muted" },
};

/** An icon and a word. A healthy state is put in the past tense while the page may be out of date. */
export function Status({ tone, children }: { tone: StatusTone; children: string }) {
  const isOutdated = !useIsCurrent() && ["fine", "ready", "moving"].includes(tone);
  const { icon, text } = isOutdated ? { icon: "question" as const, text: "text-muted" } : LOOKS[tone];
  return (
    <span className={`inline-flex max-w-full items-center gap-1.5 ${text}`}>
      <Icon name={icon} />
      <span className="min-w-0 wrap-anywhere">{isOutdated ? `Was ${children.toLowerCase()}` : children}</span>
    </span>
  );
}
