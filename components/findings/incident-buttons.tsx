import { useMutation, useQueryClient } from "@tanstack/react-query";
import { post } from "@/components/live/api";
import { useConnectionStatus } from "@/components/live/live-provider";
import { incidentPath } from "@/components/paths";
import { Button, InlineError } from "@/components/ui/button";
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
  const { update, error, isDisabled } = useUpdateIncidents();
  return (
    <>
      <Button disabled={isDisabled} onClick={() => update(request)}>
        {children}
      </Button>
      <InlineError error={error} />
    </>
  );
}

export function useUpdateIncidents() {
  const client = useQueryClient();
  const status = useConnectionStatus();
  const { mutate, isPending, error } = useMutation({
    mutationFn: (request: UpdateRequest) => post("/api/v1/incidents/updates", request),
    onSuccess: () => client.invalidateQueries({ queryKey: ["/api/v1/incidents/record"] }),
  });
  return { update: mutate, error, isDisabled: isPending || status === "lost" || status === "starting" };
}

export function OwnerNote({ incident }: { incident?: Pick<Incident, "assignee" | "acknowledgedBy"> }) {
  const owner = incident && describeOwner(incident);
  return owner ? <p className="text-xs font-medium wrap-anywhere">{owner}</p> : null;
}
