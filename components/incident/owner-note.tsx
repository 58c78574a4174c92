import { describeOwner } from "@/lib/api/incident-words";
import type { Incident } from "@/lib/api/incidents";

export function OwnerNote({ incident }: { incident?: Pick<Incident, "assignee" | "acknowledgedBy"> }) {
  const owner = incident && describeOwner(incident);
  return owner ? <p className="text-xs font-medium wrap-anywhere">{owner}</p> : null;
}
