// What the gates share: a check that could not be made is not passed, unless the caller accepts it by its id.
import type { MoveCheck, MoveReadiness } from "./moves";
import { refusal } from "./problem";

/** A misspelt id would accept nothing, and leave its author wondering why. */
export function parseAccepted(text: string | undefined, ids: readonly string[]): string[] {
  const accepted = text ? text.split(",") : [];
  const unknown = accepted.find((id) => !ids.includes(id));
  if (unknown !== undefined)
    throw refusal(400, "Bad request", `"${unknown}" is no check that can be accepted. These are: ${ids.join(", ")}`);
  return accepted;
}

export const isUnchecked = ({ result, accepted }: MoveCheck): boolean => result === "not-checked" && !accepted;

export const isMoveBlocked = ({ checks, leftBehind }: Pick<MoveReadiness, "checks" | "leftBehind">): boolean =>
  leftBehind.length > 0 || checks.some(({ result }) => result === "failed");
