// How an open finding's severity and wording changed.
import { minutes } from "@/lib/kube/time";
import { differs, type Wording } from "./wording";

export interface Revision extends Wording {
  at: number;
  /** It changed while Refloat was down or could not read it, so `at` is only an upper bound. */
  unwatched?: boolean;
}

/** A finding's wording at its opening, and all that followed. */
export interface Revised extends Wording {
  /** Oldest first. */
  revisions?: Revision[];
  /** The summary at its closing, where no revision has it: it differed only in numbers, or came after the cap. */
  last?: Pick<Wording, "object" | "summary">;
}

/** From this many revisions on, only a new severity makes another. */
export const MAX_REWORDINGS = 10;
export const MAX_REVISIONS = 20;

/** A return to a wording that was left so recently waits. It may be a flap, or a replica that trails the others. */
const RETURN_AFTER = minutes(1);

export const latestWording = (finding: Revised): Wording => finding.revisions?.at(-1) ?? finding;

/** Adds a revision if the wording or severity has changed. Otherwise it returns `finding` itself. */
export function revise<Kept extends Revised>(finding: Kept, seen: Revision): Kept {
  const { revisions = [] } = finding;
  const latest = latestWording(finding);
  if (!differs(latest, seen)) {
    // The first message is no change, but the next one is compared with it.
    const isFirstMessage = revisions.length === 0 && !finding.message && seen.message;
    return isFirstMessage ? { ...finding, message: seen.message } : finding;
  }
  if (revisions.length >= (latest.severity === seen.severity ? MAX_REWORDINGS : MAX_REVISIONS)) return finding;
  const isEarlyReturn = revisions.some(
    ({ at }, index) => seen.at - at < RETURN_AFTER && !differs(revisions[index - 1] ?? finding, seen),
  );
  return isEarlyReturn ? finding : { ...finding, revisions: [...revisions, seen], last: undefined };
}

/** Keeps the summary for the closing entry. It returns `finding` itself if that has it already. */
export function withLastSummary<Kept extends Revised>(finding: Kept, { object, summary }: Wording): Kept {
  const kept = finding.last ?? latestWording(finding);
  return kept.summary === summary && kept.object === object ? finding : { ...finding, last: { object, summary } };
}
