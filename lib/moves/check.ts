import type { MoveCheck } from "@/lib/api/moves";
import { listNames } from "@/lib/api/words";

/** A check that passes if there are no offenders. Otherwise its sentence lists them. */
export function check(
  id: string,
  passes: string,
  offenders: string[],
  fails: string,
  result: MoveCheck["result"] = "failed",
): MoveCheck {
  return offenders.length === 0
    ? { id, result: "passed", detail: passes }
    : { id, result, detail: `${fails}: ${listNames(offenders)}` };
}

export const notChecked = (id: string, detail: string): MoveCheck => ({ id, result: "not-checked", detail });

/** Turns a pass into "not checked" if something that the check needs could not be read. A failure stays one. */
export const unless = (whyUnchecked: string | false | undefined, made: MoveCheck): MoveCheck =>
  whyUnchecked && made.result === "passed" ? notChecked(made.id, whyUnchecked) : made;
