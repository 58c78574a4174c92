import type { Guard, Plan } from "@/lib/api/plans";
import type { RemedyId } from "@/lib/api/vocabulary";
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import type { Cluster } from "@/lib/capi/model/cluster";
import type { Resource } from "@/lib/capi/model/resource";
import type { Diagnosis } from "@/lib/diagnosis/diagnosis";
import type { Fields } from "@/lib/kube/object";

export interface Situation {
  target: Resource;
  /** Absent for an object that belongs to no cluster. */
  cluster?: Cluster;
  reader: CacheReader;
  diagnosis: Diagnosis;
  now: number;
  /** The time that a step writes. It stays that of the first plan when the plan is made again to run it. */
  stamp: string;
  /** The host of the management cluster's API server. */
  apiHost?: string;
}

export interface Change {
  description: string;
  on: Resource;
  /** A JSON merge patch. Absent: delete the object. */
  patch?: Fields;
  subresource?: "status";
}

/** A sentence that names other management clusters. A tenant who may not see one of them is not shown it. */
export interface Mention {
  text: string;
  managementClusters: string[];
}

export const mention = (text: string, ...managementClusters: string[]): Mention => ({ text, managementClusters });

export const asMention = (words: string | Mention): Mention => (typeof words === "string" ? mention(words) : words);

export interface Proposal {
  cost: string;
  guards: (Guard & { mentions?: string[] })[];
  changes: Change[];
  warnings?: (string | Mention)[];
  acknowledgements?: Plan["acknowledgements"];
}

export interface Remedy {
  id: RemedyId;
  title: string;
  verb: string;
  destructive: boolean;
  /** Set for the remedies that need no finding to offer them. */
  standsAlone?: boolean;
  /** Set where the guards look beyond the target's namespace. */
  readsEverything?: boolean;
  /** Evaluates every guard, also for an object of the wrong kind. Its own guards must be enough to keep it safe. */
  propose(situation: Situation): Proposal;
}

export const defineRemedy = (remedy: Remedy): Remedy => remedy;

/** A guard that passes if every objection is falsy. Otherwise it fails with the objections as its reason. */
export function guard(id: string, passes: string, ...objections: (string | Mention | false | undefined)[]) {
  const raised = objections.filter((objection) => objection !== false && objection !== undefined).map(asMention);
  const texts = raised.map(({ text }) => text);
  const shown = texts.length > 4 ? [...texts.slice(0, 3), `and ${texts.length - 3} more`] : texts;
  const mentions = [...new Set(raised.flatMap(({ managementClusters }) => managementClusters))];
  const passed = raised.length === 0;
  return { id, passed, detail: passed ? passes : shown.join("; "), ...(mentions.length > 0 && { mentions }) };
}

export const annotation = (key: string, value: string | null): Fields => ({
  metadata: { annotations: { [key]: value } },
});

export const nameOf = ({ kind, name }: Pick<Resource, "kind" | "name">): string => `${kind} ${name}`;
