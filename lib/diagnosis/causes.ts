// The order of causes, deepest first. A rule is listed only where repairing its fault would clear the other's.

export interface Cause {
  rule: string;
  /** Rules whose detections fold under this one, where they lie within what it holds up. */
  explains: readonly string[];
  /** It stops controllers. So it explains only what stalled after it began: an older fault is still there afterwards. */
  freezes?: boolean;
}

/** These also fold under a cause that lies below them: they only report that something further down is late. */
export const ECHOES: readonly string[] = ["unexplained"];

const STALLS = ["control-plane-removal-stuck", "drain-blocked", ...ECHOES];

export const CAUSES: readonly Cause[] = [
  { rule: "unreadable", explains: ECHOES },
  { rule: "paused", explains: STALLS, freezes: true },
  { rule: "terminal-failure", explains: ECHOES },
  { rule: "control-plane-removal-stuck", explains: ECHOES },
  { rule: "drain-blocked", explains: ECHOES },
];
