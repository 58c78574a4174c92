// What a finding says at one moment, and whether two such moments say the same.
import type { Evidence, Finding } from "@/lib/api/findings";
import { parseDisplayName } from "@/lib/kube/identity";
import { shorten } from "./observation";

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
/** These come and go with the length of a list of names. */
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
