// How an open finding's severity and wording changed.
import type { Evidence, Finding } from "@/lib/api/findings";
import { parseDisplayName } from "@/lib/kube/identity";
import { minutes } from "@/lib/kube/time";
import { shorten } from "./observation";

// What a finding says at one moment, and whether two such moments say the same.

export interface Wording extends Pick<Finding, "severity" | "object" | "summary"> {
  /** Its leading evidence. Absent if it has none, and in episodes stored by a release that kept none. */
  message?: Required<Omit<Evidence, "hasCrashed">>;
}

export function wordingOf({ severity, object, summary, managementCluster, evidence: [first] }: Finding): Wording {
  const message = first && {
    managementCluster: first.managementCluster ?? managementCluster,
    object: first.object,
    detail: shorten(first.detail) ?? "",
  };
  return { severity, object, summary, message };
}

/** Numbers, times and request ids have a digit. Kubernetes ends a generated name with five consonants or digits. */
const VARIABLE = /\d|-[b-df-hj-np-tv-xz]{5}$/;
const CALENDAR = /^(Mon|Tue|Wed|Thu|Fri|Sat|Sun|Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)$/;
/** These words come and go with the length of a list of names. */
const LIST_WORDS = new Set(["", "and", "more", "is", "are", "has", "have"]);

/** A text's distinct words in the singular, without the ids, names and numbers that differ between retries or Machines. */
function wordsOf(text: string, names: readonly (string | undefined)[]): string[] {
  const tokens = text.split(/[^\p{L}\p{N}_+/-]+/u);
  // The last word of a text that was cut short may be half a word.
  const words = (text.endsWith("…") ? tokens.slice(0, -2) : tokens)
    .filter((word) => !VARIABLE.test(word) && !CALENDAR.test(word) && !LIST_WORDS.has(word))
    .filter((word) => !names.includes(word.split("/").at(-1)));
  return [...new Set(words.map((word) => word.replace(/s$/, "")))];
}

function saysTheSame(a: string, b: string, objects: readonly string[]): boolean {
  if (a === b) return true;
  const names = objects.map((object) => parseDisplayName(object)?.name);
  const [first, second] = [wordsOf(a, names), wordsOf(b, names)];
  // A longer request id moves the cut, so only what both texts kept is compared.
  const kept = Math.min(a.endsWith("…") ? first.length : Infinity, b.endsWith("…") ? second.length : Infinity);
  return first.slice(0, kept).join() === second.slice(0, kept).join();
}

export const hasNewSummary = (from: Wording, to: Wording): boolean =>
  !saysTheSame(from.summary, to.summary, [from.object, to.object]);

export const hasNewMessage = ({ message: from }: Wording, { message: to }: Wording): boolean =>
  from !== undefined && to !== undefined && !saysTheSame(from.detail, to.detail, [from.object, to.object]);

export const differs = (from: Wording, to: Wording): boolean =>
  from.severity !== to.severity || hasNewSummary(from, to) || hasNewMessage(from, to);

export interface Revision extends Wording {
  at: number;
  /** The finding changed while Refloat was down or could not read it, so `at` is only an upper bound. */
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
