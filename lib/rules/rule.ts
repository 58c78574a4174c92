import type { RemedyId } from "@/lib/api/action-labels";
import type { Severity } from "@/lib/api/vocabulary";
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import type { Cluster } from "@/lib/capi/model/cluster";
import type { Machine } from "@/lib/capi/model/machine";
import type { MachineGroup } from "@/lib/capi/model/machine-group";
import type { Resource } from "@/lib/capi/model/resource";
import { describeCondition, type Condition } from "@/lib/kube/conditions";
import { describeEvent, type KubeEvent } from "@/lib/kube/events";
import type { GroupKind, ObjectRef } from "@/lib/kube/identity";
import type { Category } from "./categories";

export interface Citation {
  object: ObjectRef;
  detail: string;
  /** The controller's own words within `detail`. Those of the first citation end the finding's summary. */
  message?: string;
  /** Where the object is, if not in the management cluster of the finding. */
  managementCluster?: string;
  /** It is a provider's Pod, and the log of a run that has ended may say why. */
  hasCrashed?: boolean;
}

export interface Offer {
  remedy: RemedyId;
  object: ObjectRef;
  /** A sentence that recommends it. It is added to the finding's advice only if no guard stands in the way. */
  advice?: string;
  /** Set by the engine: why a guard refuses it. The finding then shows this instead of a button. */
  objection?: string;
}

/** What a rule saw. It becomes a finding once it has lasted for the rule's patience, unless it folds into a cause. */
export interface Detection {
  /** Where the cause is. */
  object: ObjectRef;
  /** For an object that is in no cluster's tree, such as an absent one: what it counts as lying below. */
  owner?: ObjectRef;
  /** When it began, by the objects' own timestamps. One that they already had without the fault is not believed. */
  since: number | undefined;
  /** Set where `since` is only a lower bound, because nothing records when this began. */
  undated?: boolean;
  /** How often the objects record that it has happened, as Events and restarts do. `since` is then always believed. */
  occurrences?: number;
  /** The last result, such as a Machine that became ready. It starts the patience again. */
  lastProgress?: number;
  /** Multiplies the patience, for what is slow by nature. */
  slowness?: number;
  /** It is no finding before this, whatever the patience. */
  notBefore?: number;
  /** It is over at this time, unless the objects show it again. */
  until?: number;
  /** Set where nothing reports an error, and a normal step only takes long. It is the summary while it is pending. */
  waiting?: string;
  /** Healthy work reports the same error for a moment, so before this it is not shown as the cluster's reason. */
  normalUntil?: number;
  /** It blocks nothing yet, like certificates about to expire, so its cluster is not stuck and it explains nothing. */
  nonBlocking?: boolean;
  /** The provider cannot reach its cloud or sign in to it, so no Machine can be made or deleted. */
  stopsRepair?: boolean;
  /** Tells apart several detections that have one object, so that each has its own clock. */
  instance?: string;
  /** Overrides the rule's, and the one that follows from the impact. */
  severity?: Severity;
  /** `many` words a finding that several detections share, with `{n}` for their number. The engine adds the error. */
  summary: string | { one: string; many: string };
  /** The one that decided comes first. */
  evidence: Citation[];
  advice: string;
  /** Each is dropped while one of the remedy's preconditions fails, and the advice then says why. */
  remedies?: Offer[];
  /** What the finding says and offers instead, from when the fault has cleared until the finding closes. */
  onceCleared?: { summary: string; advice: string; remedies?: Offer[] };
  /** The arguments of kubectl commands that Refloat shows and never runs. The advice must warn of what they do. */
  commands?: string[][];
  /**
   * Detections of one rule that agree on this share a finding: within a cluster, or else a management cluster.
   * It goes into the finding's id, so build it from kinds, condition types and reasons, and never from a message.
   */
  groupKey?: string;
  /** Like `signature`, across the clusters of a management cluster: a cloud's endpoint, an identity, or an error. */
  sharedKey?: string;
  /** Its message without names and numbers. Groups of Machines that have the same signature share a finding. */
  signature?: string;
  /** The objects that cannot progress because of it, each with its subtree. Default: `blockedBy(object)`. */
  blocks?: Resource[];
  /** Further blocked objects, without their subtrees. */
  alsoBlocks?: Resource[];
  /** The Machine or group that the rule's `hasRecovered` is about. Default: the one that `object` belongs to. */
  host?: Machine | MachineGroup;

  /** Beyond cluster scope: the clusters that it concerns. */
  clusters?: Pick<Cluster, "managementCluster" | "namespace" | "name">[];
  /** Beyond cluster scope: the status of these kinds cannot be trusted, so clusters that use them are unknown. */
  marksUnknown?: "everything" | (GroupKind & { namespace?: string })[];
  /** In fleet scope: where `object` is. */
  managementCluster?: string;
}

/** What a rule of each scope is given. It runs again when anything that it read has changed. */
export interface Subjects {
  cluster: Cluster;
  /** Each namespace that has a cluster. Such a rule reads metadata and spec: a change of status does not wake it. */
  namespace: { reader: CacheReader; namespace: string };
  management: CacheReader;
  /** The objects that name a Cluster which does not exist. */
  orphans: { reader: CacheReader; namespace: string; name: string; parts: Resource[] };
  /** The clusters that share one namespace and name, across management clusters, where there are several. */
  fleet: Cluster[];
}

export type RuleScope = keyof Subjects;

export interface Rule<In extends RuleScope = RuleScope, Id extends string = string, Other extends string = string> {
  id: Id;
  scope: In;
  /** Leave it out in cluster scope, where the severity follows from what the cluster has lost. */
  severity?: Severity;
  category?: Category;
  /** The rules, by id or category, whose faults this one's repair would clear. They become its symptoms. */
  explains?: readonly Other[];
  /** The ids of rules that explain this one, and name neither it nor its category. */
  explainedBy?: readonly Other[];
  /** It stops controllers, so it explains only what stalled after it began. An older fault is still there afterwards. */
  freezes?: boolean;
  /** While it is detected, the controllers report nothing on the cluster, so a fault that vanishes is not disproved. */
  hidesStatus?: boolean;
  /** It says that no other rule explains the trouble, so it is never listed as a symptom. */
  isCatchAll?: boolean;
  /** It stalls a topology's upgrade, but not the rollout of a group that already has its version. */
  blocksOnlyTopology?: boolean;
  /** Whose controller log to show. Default: that of the provider of the object at fault. */
  log?: "control-plane";
  /** Its finding may join several tenants' faults, of which its object is only the first. */
  joinsClusters?: boolean;
  /** The summary for a tenant who may not see the object at fault. It must name nothing. */
  tenantSummary?: string;
  /** Its summary may tell of the cluster's copy in another management cluster, which a tenant may not see. */
  mayTellOfTwin?: boolean;
  /** How long a detection must last to be a finding. */
  patience: number;
  /** Set for a rule whose evidence is the sync status itself, so that its finding is not stale while nothing can be read. */
  readsSyncStatus?: boolean;
  detect(subject: Subjects[In]): Detection[];
  /**
   * For a fault that a new Machine may meet again. When the rule stops detecting it, the finding stays open until
   * this is true of the Machine, or of the one that replaces it.
   */
  hasRecovered?(machine: Machine): boolean;
  /** While this is true the objects cannot show the fault, so a finding that is no longer detected stays open. */
  cannotTell?(cluster: Cluster): boolean;
}

export const defineRule = <In extends RuleScope, const Id extends string, const Other extends string = never>(
  rule: Rule<In, Id, Other>,
): Rule<In, Id, Other> => rule;

export const cite = (object: ObjectRef, what: Condition | string): Citation =>
  typeof what === "string"
    ? { object, detail: what }
    : { object, detail: describeCondition(what), message: what.message };

export const citeEvent = (object: ObjectRef, event: KubeEvent): Citation => ({
  object,
  detail: describeEvent(event),
  message: event.message,
});

/** Cites each condition that says something new. The two families often repeat each other. */
export function citeConditions(object: ObjectRef, conditions: readonly Condition[]): Citation[] {
  const told = conditions.filter(({ message }) => message);
  const fresh = told.filter(({ message }, index) => told.findIndex((other) => other.message === message) === index);
  return (fresh.length > 0 ? fresh : conditions.slice(0, 1)).map((condition) => cite(object, condition));
}

export const offer = (remedy: RemedyId, object: ObjectRef, advice?: string): Offer => ({ remedy, object, advice });

/** For a rule that speaks of several management clusters. */
export const citeIn = (cluster: Cluster, detail: string): Citation => ({
  object: cluster,
  detail,
  managementCluster: cluster.managementCluster,
});
