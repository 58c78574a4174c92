// What check-move and check-upgrade share: how a check is printed, and how one that could not be made ends.
import { isUnchecked } from "@/lib/api/checks";
import type { MoveCheck } from "@/lib/api/moves";
import { indent, paint } from "@/server/cli/terminal";

export interface GateOptions {
  /** The ids of checks, separated by commas. */
  allowUnchecked?: string;
}

const MARKS = {
  passed: ["green", "ok"],
  failed: ["red", "FAILED"],
  warning: ["yellow", "warning"],
  "not-checked": ["yellow", "unchecked"],
} as const;

export function describeCheck({ id, result, detail, accepted }: MoveCheck): string {
  const [colour, mark] = MARKS[result];
  const text = result === "not-checked" ? `${id}${accepted ? " (accepted)" : ""}: ${detail}` : detail;
  return `  ${paint(colour, mark.padEnd(9))} ${indent(text, " ".repeat(12))}`;
}

/** The way out, if a check could not be made. */
export function howToAccept(checks: readonly MoveCheck[]): string[] {
  const flags = new Set(checks.filter(isUnchecked).map(({ id }) => `--allow-unchecked ${id}`));
  return flags.size > 0 ? [`Give Refloat what it lacks, or check these yourself and add: ${[...flags].join(" ")}`] : [];
}
