import { SeverityStatus } from "@/components/finding/severity-status";
import { Icon } from "@/components/ui/icon";
import { ENDING_WORDS } from "@/lib/api/incident-words";
import type { Incident } from "@/lib/api/incidents";

/** A closed incident needs nobody, so it gets no colour. Only a recovery that Refloat saw gets a tick. */
export function IncidentStatus({ incident: { ending, severity } }: { incident: Incident }) {
  if (!ending) return <SeverityStatus severity={severity} />;
  return (
    <span className="inline-flex items-center gap-1.5 text-muted">
      <Icon name={ending === "cleared" ? "check" : "question"} />
      {ENDING_WORDS[ending]}
    </span>
  );
}
