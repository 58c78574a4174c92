import { useWrite } from "@/components/live/use-write";
import { incidentPath } from "@/components/paths";
import { InlineError, LiveButton } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { describeOwner } from "@/lib/api/incident-words";
import type { Incident, UpdateRequest } from "@/lib/api/incidents";
import type { FindingRow } from "@/lib/api/views";

/** The buttons for a finding's incident. Whoever may silence a finding may acknowledge it. */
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

/** Updating an incident needs no confirmation, because it changes no cluster and no alert. */
export function UpdateButton({ children, ...request }: UpdateRequest & { children: string }) {
  const { write, error, isPending } = useUpdateIncidents();
  return (
    <>
      <LiveButton disabled={isPending} onClick={() => void write(request)}>
        {children}
      </LiveButton>
      <InlineError error={error} />
    </>
  );
}

export const useUpdateIncidents = () => useWrite("/api/v1/incidents/updates", { outdates: "/api/v1/incidents/record" });

export function OwnerNote({ incident }: { incident?: Pick<Incident, "assignee" | "acknowledgedBy"> }) {
  const owner = incident && describeOwner(incident);
  return owner ? <span className="mr-2 text-xs font-medium wrap-anywhere text-ink">{owner}</span> : null;
}
