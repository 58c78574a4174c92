import { use } from "react";
import { Moment } from "@/components/ui/moment";
import type { SilenceMark } from "@/lib/api/silences";
import { IsDatabaseInMemory } from "./database-context";

export function SilenceNote({ silence: { actor, reason, expiresAt, maintenance } }: { silence: SilenceMark }) {
  const endsWithProcess = use(IsDatabaseInMemory);
  return (
    <p className="text-xs wrap-anywhere text-muted">
      <strong className="font-semibold text-ink">{maintenance ? "In maintenance" : "Silenced"}</strong>
      {maintenance && ", planned"} by {actor} until <Moment at={expiresAt} />
      {endsWithProcess && ", or until Refloat stops"}: {reason}
    </p>
  );
}
