import type { RemedyId } from "@/lib/api/action-labels";
import type { Milestone } from "@/lib/api/actions";
import { formatDuration } from "@/lib/api/duration";
import type { Guard, Plan } from "@/lib/api/plans";
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import type { Cluster } from "@/lib/capi/model/cluster";
import type { Resource } from "@/lib/capi/model/resource";
import type { Diagnosis } from "@/lib/diagnosis/diagnosis";
import type { ObjectRef } from "@/lib/kube/identity";
import type { Fields } from "@/lib/kube/object";
import type { WorkloadReading } from "@/lib/workloads/workload";

export interface Subject {
  target: Resource;
  /** Absent for an object that belongs to no cluster. */
  cluster?: Cluster;
  reader: CacheReader;
}

export interface Situation extends Subject {
  diagnosis: Diagnosis;
  now: number;
  /** The time that a step writes. It stays that of the first plan when the plan is made again to run it. */
  stamp: string;
  /** The management cluster's API server, as `host:port`. */
  apiHost?: string;
  /** Read for this plan, if the remedy asks for it and reading workload clusters is turned on. */
  workloadReading?: WorkloadReading;
}

export interface Change {
  description: string;
  on: Resource;
  /** A JSON merge patch. Absent: delete the object. */
  patch?: Fields;
  subresource?: "status";
}

/** A sentence of a guard or a warning, with what else is known of it. */
export interface Mention {
  text: string;
  /** The other management clusters that it names. A tenant who may not see one of them is not shown it. */
  managementClusters: string[];
  /** The same without those names, for advice, which every tenant reads. */
  anonymous?: string;
  /** Set if time alone will end it: how long that takes. */
  wait?: number;
}

export const mention = (text: string, ...managementClusters: string[]): Mention => ({ text, managementClusters });

/** An objection that is about one other management cluster. */
export const aboutAnother = (name: string, words: (where: string) => string): Mention => ({
  ...mention(words(name), name),
  anonymous: words("another management cluster"),
});

export const asMention = (words: string | Mention): Mention => (typeof words === "string" ? mention(words) : words);

export type CheckedGuard = Guard & { mentions?: string[]; anonymous?: string };

/** What dies with a Machine's server. */
export interface Stake {
  pods: NonNullable<Plan["podsAtStake"]>;
  /** Whether data or a Pod would be lost for good. A confirmation is void once this has changed. */
  loss: "none" | "some" | "unknown";
  /** A group of plans shows only their warnings until one is unfolded. */
  warnings: string[];
}

interface Proposal {
  cost: string;
  /** The guards besides the remedy's preconditions. */
  guards: CheckedGuard[];
  /** How long the controllers may take to reach the goal before the action counts as still stuck. Default: 5 min. */
  takes?: number;
  changes: Change[];
  warnings?: (string | Mention)[];
  acknowledgements?: Plan["acknowledgements"];
  stake?: Stake;
}

/** What was true just before the write, as far as the goal is measured against it. It is stored with the action. */
export interface Baseline {
  /** When the plan was made, by the management cluster's clock. */
  plannedAt: number;
  target: ObjectRef & { uid?: string };
  /** For a Machine: its control plane or MachineDeployment, and how many of that group's Machines were ready. */
  group?: { key: string; ready: number };
  /** The field manager that had paused the target. */
  pausedBy?: string;
}

export interface Aftermath extends Omit<Subject, "target"> {
  /** The remedy's object. Absent once it is gone. */
  target?: Resource;
  baseline: Baseline;
  diagnosis: Diagnosis;
  /** Whether a finding that offered the remedy is still open or pending. Absent if none offered it. */
  isFaultPresent?: boolean;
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
  /** Set where the plan gains from a look into the workload cluster. */
  readsWorkload?: boolean;
  /** The guards that the objects alone decide. While one fails, no finding offers the remedy, and its advice warns. */
  preconditions?: { check(subject: Subject): CheckedGuard[]; caution(name: string): string };
  /** Evaluates every guard, also for an object of the wrong kind. Its own guards must be enough to keep it safe. */
  propose(situation: Situation): Proposal;
  /** The steps from the write to the remedy's goal. The action is resolved once all are done. */
  progress(aftermath: Aftermath): Milestone[];
  /** Whether someone has since undone it on purpose, which is no return of the fault. */
  isUndoneOnPurpose?(aftermath: Aftermath): boolean;
}

export const defineRemedy = (remedy: Remedy): Remedy => remedy;

/** A guard that passes if every objection is falsy. Otherwise it fails with the objections as its reason. */
export function guard(
  id: string,
  passes: string,
  ...objections: (string | Mention | false | undefined)[]
): CheckedGuard {
  const raised = objections.filter((objection) => objection !== false && objection !== undefined).map(asMention);
  if (raised.length === 0) return { id, passed: true, detail: passes };
  const join = (texts: string[]) =>
    (texts.length > 4 ? [...texts.slice(0, 3), `and ${texts.length - 3} more`] : texts).join("; ");
  const mentions = [...new Set(raised.flatMap(({ managementClusters }) => managementClusters))];
  const anonymous = join([...new Set(raised.map((it) => it.anonymous ?? it.text))]);
  const wait = Math.max(...raised.map((it) => it.wait ?? Infinity));
  return {
    id,
    passed: false,
    detail: join(raised.map(({ text }) => text)),
    ...(mentions.length > 0 && { mentions, anonymous }),
    ...(Number.isFinite(wait) && { waitSeconds: Math.ceil(wait / 1000) }),
  };
}

/** An objection that time alone will end. */
export const tooEarly = (why: string, wait: number): Mention | false =>
  wait > 0 && { ...mention(`${why}. Check again in ${formatDuration(wait)}`), wait };

export const annotation = (key: string, value: string | null): Fields => ({
  metadata: { annotations: { [key]: value } },
});
