import { polled } from "@/components/live/polled";
import type { IncidentRecord } from "@/lib/api/incidents";

export const incidentPath = (id: string): string => `/incidents/${encodeURIComponent(id)}`;

export const recordOptions = (id: string) => polled<IncidentRecord>("incidents/record", { id });
