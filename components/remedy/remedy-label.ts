import { AUDIT_LABELS } from "@/lib/api/action-labels";

/** The audit log may name a remedy that this release no longer has. */
export const remedyLabel = (id: string): string => AUDIT_LABELS[id] ?? id;
