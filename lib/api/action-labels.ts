/** Each remedy's id, and what its button says. */
export const REMEDY_LABELS = {
  "clear-failure": "Clear failure",
  "retry-control-plane-removal": "Retry removal",
  "reconcile-now": "Reconcile now",
  pause: "Pause",
  resume: "Resume",
  "skip-drain": "Skip drain",
  "skip-volume-wait": "Skip volume wait",
  "replace-machine": "Replace Machine",
  "roll-out": "Roll out",
  "label-for-move": "Label for move",
  "restore-provider": "Restore provider",
} as const;
export type RemedyId = keyof typeof REMEDY_LABELS;

/** What the audit log records besides remedies. */
export const SILENCE_LABELS = { silence: "Silence", "end-silence": "End silence" } as const;
export const MAINTENANCE_LABELS = { maintenance: "Plan maintenance", "end-maintenance": "End maintenance" } as const;
export const INCIDENT_LABELS = {
  "acknowledge-incident": "Acknowledge",
  "take-incident": "Take",
  "release-incident": "Hand back",
  "note-incident": "Note",
} as const;
export const TOKEN_LABELS = { "create-token": "Create token", "revoke-token": "Revoke token" } as const;
export const AUDIT_LABELS: Record<string, string> = {
  ...REMEDY_LABELS,
  ...SILENCE_LABELS,
  ...MAINTENANCE_LABELS,
  ...INCIDENT_LABELS,
  ...TOKEN_LABELS,
};
