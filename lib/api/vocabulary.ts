// The values that the API's fields can have. They are kept apart from the schemas, so that the browser loads no zod.

/** The severities of a finding, the worst first. */
export const SEVERITIES = ["critical", "warning", "info"] as const;
export type Severity = (typeof SEVERITIES)[number];

/** The states of a cluster, in the order of the attention that they need. */
export const CLUSTER_STATES = ["stuck", "unknown", "paused", "progressing", "healthy"] as const;
export type ClusterState = (typeof CLUSTER_STATES)[number];

export const CLUSTER_SORTS = ["state", "name", "managementCluster", "version", "machines", "since"] as const;
export type ClusterSort = (typeof CLUSTER_SORTS)[number];

export const ROLLOUT_TYPES = ["topology", "control-plane", "deployment", "pool"] as const;

/** A rollout's states, the most urgent first. `waiting`: for its turn, a hook, a person or a silent provider. */
export const ROLLOUT_STATES = ["stalled", "unknown", "paused", "moving", "waiting"] as const;
export type RolloutState = (typeof ROLLOUT_STATES)[number];

/** Where a Machine stands in a rollout, in the order of its tiles. */
export const MACHINE_STAGES = ["updated", "joining", "leaving", "failing", "outdated"] as const;
export type MachineStage = (typeof MACHINE_STAGES)[number];

/** The verdicts on a cluster's readiness for an upgrade, the worst first. */
export const VERDICTS = ["blocked", "unchecked", "warnings", "ready"] as const;
export type Verdict = (typeof VERDICTS)[number];

/** The phases of an upgrade, in the order of the attention that they need. */
export const UPGRADE_PHASES = ["stalled", "unknown", "control-plane", "workers", "not-started", "done"] as const;
export type UpgradePhase = (typeof UPGRADE_PHASES)[number];

/** Where a cluster stands on its way to a version, in the order of the attention that it needs. */
export const WAVE_STATES = ["stalled", "failing", "moving", "would-stall", "not-checked", "ready", "done"] as const;
export type WaveState = (typeof WAVE_STATES)[number];

export const NEEDS_ATTENTION = ["stalled", "failing"] as const;

/** `attention` stands for `NEEDS_ATTENTION`. */
export const WAVE_FILTERS = ["attention", ...WAVE_STATES] as const;

/** A Kubernetes version to upgrade to: v1.34.2, v1.34 for any of its patches, or with a vendor's suffix. */
export const TARGET_VERSION = /^v?1\.\d{1,3}(\.\d{1,4}([-+][\w.+-]{1,50})?)?$/;

/** How many findings are silenced at once, and how many plans are run at once. */
export const MOST_IN_A_GROUP = 100;

/** What an operator types to confirm a destructive remedy on a group: "skip-drain 40". */
export const groupConfirmation = (remedy: string, size: number): string => `${remedy} ${size}`;

/** What a person can do to an incident. None of it silences an alert. */
export const INCIDENT_UPDATES = ["acknowledge", "take", "release", "note"] as const;
export type IncidentUpdateType = (typeof INCIDENT_UPDATES)[number];

/** `unacknowledged` incidents are open too. */
export const INCIDENT_STATES = ["open", "unacknowledged", "closed"] as const;

/**
 * How a finding closed. `cleared`: fresh data no longer showed the fault. `folded`: it became a symptom of another.
 * `unwatched`: it went while Refloat was down or could not read it, so the closing time is only an upper bound.
 * `unreported`: its rule was turned off or removed.
 */
export const ENDINGS = ["cleared", "folded", "unwatched", "unreported"] as const;
export type Ending = (typeof ENDINGS)[number];

export type StateAfter = ClusterState | "deleted";

export const REPORT_PERIODS = ["week", "month"] as const;

/** The types of timeline entries. Entries with the same time are listed in this order. */
export const TIMELINE_TYPES = ["finding", "action", "change", "event", "condition", "lifecycle"] as const;
export type TimelineType = (typeof TIMELINE_TYPES)[number];

/** `partial`: an earlier step was written and a later one was not. `unknown`: Refloat cannot tell whether it was. */
export const ACTION_RESULTS = ["written", "refused", "failed", "partial", "running", "unknown"] as const;
export type ActionResult = (typeof ACTION_RESULTS)[number];

export const ACTION_OUTCOMES = ["watching", "resolved", "still-stuck", "came-back", "unknown"] as const;
export type ActionOutcome = (typeof ACTION_OUTCOMES)[number];

/** No built-in rule's id begins with this, so a new release cannot clash with a rule in refloat.yaml. */
export const CUSTOM_RULE_PREFIX = "custom-";

export const isCustomRule = (id: string): boolean => id.startsWith(CUSTOM_RULE_PREFIX);

/** The most characters that a reason and a note may have. */
export const LONGEST_REASON = 2000;
export const LONGEST_NOTE = 4000;
