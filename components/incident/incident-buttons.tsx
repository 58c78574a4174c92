import { Link } from "@/components/ui/link";
import type { FindingRow } from "@/lib/api/views";
import { incidentPath } from "./incident-api";
import { UpdateButton } from "./update-button";

/** At the foot of a finding. Whoever may silence it may acknowledge it. */
export function IncidentButtons({ finding: { incident, maySilence } }: { finding: FindingRow }) {
  if (!incident) return null;
  return (
    <>
      <Link href={incidentPath(incident.id)} className="control content-center font-medium hover:bg-raised">
        Incident and notes
      </Link>
      {maySilence && !incident.acknowledgedBy && (
        <UpdateButton type="acknowledge" ids={[incident.id]}>
          Acknowledge
        </UpdateButton>
      )}
    </>
  );
}
