// Keeps a finding's advice and buttons in step with the guards. Someone who follows advice with kubectl meets no guard.
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import type { Detection, Offer } from "@/lib/rules/rule";

/** The sentence that says why a remedy must not be run on an object as it is. Nothing if it may. */
export type ObjectionTo = (offer: Offer, reader: CacheReader) => string | undefined;

export function withGuardedOffers(detection: Detection, reader: CacheReader, objectionTo: ObjectionTo): Detection {
  if (!detection.remedies?.length) return detection;
  const verdicts = detection.remedies.map((offer) => ({ offer, objection: objectionTo(offer, reader) }));
  const sentences = verdicts.flatMap(({ offer, objection }) => objection ?? offer.advice ?? []);
  return {
    ...detection,
    advice: [...new Set([detection.advice, ...sentences])].join(" "),
    remedies: verdicts.flatMap(({ offer, objection }) => (objection ? [] : offer)),
  };
}
