import { polled } from "@/components/live/api";

export const incidentPath = (id: string): string => `/incidents/${encodeURIComponent(id)}`;

export const recordOptions = (id: string) => polled("/api/v1/incidents/record", { id });
