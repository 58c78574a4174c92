import { Moment } from "@/components/ui/moment";
import type { SilenceMark } from "@/lib/api/silences";

export function SilenceNote({ silence: { actor, reason, expiresAt } }: { silence: SilenceMark }) {
  return (
    <p className="text-xs wrap-anywhere text-muted">
      <strong className="font-semibold text-ink">Silenced</strong> by {actor} until <Moment at={expiresAt} />: {reason}
    </p>
  );
}
