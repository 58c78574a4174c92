import type { MoveCheck } from "@/lib/api/moves";
import { listNames } from "@/lib/api/words";
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import { whyProvidersUnseen } from "@/lib/capi/management/controllers";
import { outagesIn } from "@/lib/capi/management/outages";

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

/** Turns a check into "not checked" if something that it needs could not be read. A failure stays one. */
export function unless(whyUnchecked: string | false | undefined, made: MoveCheck): MoveCheck {
  if (!whyUnchecked || made.result === "failed") return made;
  return notChecked(made.id, made.result === "passed" ? whyUnchecked : `${whyUnchecked}. ${made.detail}`);
}

/** With a provider down, the other checks would pass on an outdated status. */
export function runningCheck(id: string, side: "source" | "target", reader: CacheReader): MoveCheck {
  const unseen = whyProvidersUnseen(reader);
  const down = outagesIn(reader).map(({ object }) => object.name);
  return unless(
    unseen && `The ${side}'s providers are not checked. ${unseen}`,
    check(id, `The ${side}'s providers are running`, down, `Down on the ${side}`),
  );
}
