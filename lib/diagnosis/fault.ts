import { createHash } from "node:crypto";
import { onlyClusterId } from "@/lib/api/cluster-id";
import type { ClusterId } from "@/lib/api/clusters";
import { type Severity, isCustomRule } from "@/lib/api/vocabulary";
import { truncate } from "@/lib/api/words";
import { blockedBy, hostOf } from "@/lib/capi/analysis/blocked-by";
import { impactOf } from "@/lib/capi/analysis/impact";
import { untriedVersionsOf } from "@/lib/capi/analysis/untried-version";
import type { Cluster } from "@/lib/capi/model/cluster";
import { Machine } from "@/lib/capi/model/machine";
import { MachineGroup } from "@/lib/capi/model/machine-group";
import { Resource } from "@/lib/capi/model/resource";
import { isCapiGroup } from "@/lib/capi/names";
import { objectKey, type ObjectRef } from "@/lib/kube/identity";
import { innermostError } from "@/lib/kube/innermost-error";
import { kubectl, type KubectlTarget } from "@/lib/kube/kubectl";
import { memoize } from "@/lib/kube/memoize";
import { latest } from "@/lib/kube/time";
import { ruleOf } from "@/lib/rules";
import type { Category } from "@/lib/rules/categories";
import { cite, type Citation, type Detection, type Offer, type Rule } from "@/lib/rules/rule";
import { recoveryOf, type Recovery } from "./recovery";

type Unchanged =
  | "since"
  | "occurrences"
  | "lastProgress"
  | "waiting"
  | "normalUntil"
  | "notBefore"
  | "until"
  | "evidence"
  | "advice"
  | "marksUnknown";

/** A detection as plain data, with an id. It outlives the model that it was read from, and can be stored. */
export interface Fault extends Pick<Detection, Unchanged> {
  /** Of the finding that it would become or share. */
  id: string;
  /** The id that its own group gives it. `id` differs if it has joined the finding of another group. */
  ownId: string;
  signature?: string;
  /** Tells this fault from the others that share its finding. */
  key: string;
  rule: string;
  managementCluster: string;
  severity: Severity;
  /** What its cluster has lost by it, in a few words. */
  impact?: string;
  /** Its object, that object's parent, and so on up to the Cluster. */
  ownerChain: [ObjectRef, ...ObjectRef[]];
  /** The keys of the objects that it blocks, each with its subtree. */
  blocks: string[];
  /** The keys of what it holds up without everything below that. */
  alsoBlocks?: string[];
  recovery?: Recovery;
  undated: boolean;
  /** The last resume or resize. If Refloat was not watching then, the work may only just have been able to start. */
  unblockedAt?: number;
  /** It stops controllers, so it explains only what stalled after it began. */
  freezes?: boolean;
  /** A cloud is down for everyone, which is no continuation of any fault of this cluster's own. */
  isOutage?: boolean;
  /** False for an advisory, and for a fault that blocks nothing yet. */
  isBlocking: boolean;
  /** Its rule is turned off. It counts for its cluster's state, is listed nowhere, and explains nothing. */
  isOff?: boolean;
  runbook?: string;
  /** Only for a custom rule, which `ruleOf` does not know: the ids that its definition names. */
  custom?: Pick<Rule, "explains" | "explainedBy">;
  patience: number;
  readsSyncStatus: boolean;
  summary: { one: string; many: string };
  remedies: Offer[];
  onceCleared?: Pick<Fault, "summary" | "advice" | "remedies">;
  commands?: string[];
  clusters: ClusterId[];
}

export const isA = (category: Category, { rule }: Pick<Fault, "rule">): boolean => ruleOf(rule)?.category === category;

const MAX_DETAIL = 1500;

const idOf = memoize((text: string) => createHash("sha256").update(text).digest("hex").slice(0, 16));

const plain = ({ group, kind, namespace, name }: ObjectRef): ObjectRef => ({ group, kind, namespace, name });

interface Origin {
  rule: Rule;
  managementCluster: string;
  /** Keeps detections with the same group key apart when they are in different clusters. */
  within: string;
  patience: number;
  /** In cluster scope. */
  cluster?: Cluster;
  kubectlTarget?: KubectlTarget;
}

function ownersOf({ object, owner }: Detection): ObjectRef[] {
  if (object instanceof Resource) return object.ownerChain.slice(1);
  return owner instanceof Resource ? owner.ownerChain : [owner ?? []].flat();
}

function summaryOf({ object, summary, evidence: [first] }: Detection): Fault["summary"] {
  const { one, many } = typeof summary === "string" ? { one: summary, many: summary } : summary;
  // Whoever may see the object sees the summary, and a ClusterClass may serve other tenants' namespaces.
  const isForeign = isCapiGroup(object.group) && first?.object.namespace !== object.namespace;
  const cause = first?.message && !isForeign && innermostError(first.message);
  return cause ? { one: `${one}: ${cause}`, many: `${many}: ${cause}` } : { one, many };
}

/** A group's last edit counts for its own waits, and not for those of its Machines. */
function unblockedAtOf({ object, waiting }: Detection, cluster: Cluster | undefined): number | undefined {
  if (waiting === undefined || !cluster) return undefined;
  const groups = object instanceof MachineGroup ? object.ownerChain.filter((it) => it instanceof MachineGroup) : [];
  return latest([cluster.resumedAt, ...groups.map(({ unblockedAt }) => unblockedAt)]);
}

/** Whatever stops a new Machine, it matters that none of its version has worked. */
function citeUntriedVersion({ object }: Detection, cluster: Cluster | undefined): Citation[] {
  const machine = object instanceof Resource ? hostOf(object) : undefined;
  if (!cluster || !(machine instanceof Machine) || machine.nodeName) return [];
  const group = machine.ownerChain.findLast((owner) => owner instanceof MachineGroup);
  const detail = group && !group.isOutdated(machine) && untriedVersionsOf(cluster).get(group);
  return detail ? [cite(group, detail)] : [];
}

const plainOffers = (offers: Offer[] = []): Offer[] =>
  offers.map((offer) => ({ ...offer, object: plain(offer.object) }));

export function toFault(detection: Detection, origin: Origin): Fault {
  const { rule, managementCluster, within, patience, cluster, kubectlTarget } = origin;
  const { object, groupKey, sharedKey, marksUnknown, stopsRepair, onceCleared, alsoBlocks = [] } = detection;
  const group = groupKey === undefined ? [objectKey(object)] : [within, groupKey];
  const id = idOf(JSON.stringify([managementCluster, rule.id, ...group]));
  const signature = sharedKey ?? (detection.signature && `${within} ${detection.signature}`);
  const blocks = detection.blocks ?? (object instanceof Resource ? blockedBy(object) : []);
  const stated = detection.severity ?? rule.severity;
  const isBlocking = stated !== "info" && !detection.nonBlocking;
  const impact =
    cluster && isBlocking
      ? impactOf(cluster, [...blocks, ...alsoBlocks.filter((it) => it !== cluster)], stopsRepair)
      : undefined;
  const severity = stated ?? impact?.severity ?? "warning";
  return {
    id,
    ownId: id,
    signature: signature && `${managementCluster} ${rule.id} ${signature}`,
    key: `${id} ${objectKey(object)} ${detection.instance ?? ""}`,
    rule: rule.id,
    custom: isCustomRule(rule.id) ? { explains: rule.explains, explainedBy: rule.explainedBy } : undefined,
    managementCluster,
    severity,
    impact: impact?.words,
    ownerChain: [plain(object), ...ownersOf(detection).map(plain)],
    blocks: blocks.map(({ key }) => key),
    alsoBlocks: detection.alsoBlocks?.map(({ key }) => key),
    recovery: recoveryOf(rule, detection),
    since: detection.since,
    undated: detection.undated ?? false,
    occurrences: detection.occurrences,
    lastProgress: detection.lastProgress,
    unblockedAt: unblockedAtOf(detection, cluster),
    waiting: detection.waiting,
    normalUntil: detection.normalUntil,
    isBlocking,
    freezes: rule.freezes ?? stopsRepair,
    isOutage: stopsRepair && sharedKey !== undefined,
    patience: patience * (detection.slowness ?? 1),
    notBefore: detection.notBefore,
    until: detection.until,
    readsSyncStatus: rule.readsSyncStatus ?? false,
    summary: summaryOf(detection),
    evidence: [...detection.evidence, ...citeUntriedVersion(detection, cluster)].map(
      ({ message: _message, ...citation }) => ({
        ...citation,
        object: plain(citation.object),
        detail: truncate(citation.detail, MAX_DETAIL),
      }),
    ),
    advice: detection.advice,
    remedies: plainOffers(detection.remedies),
    onceCleared: onceCleared && {
      summary: { one: onceCleared.summary, many: onceCleared.summary },
      advice: onceCleared.advice,
      remedies: plainOffers(onceCleared.remedies),
    },
    commands: detection.commands?.map((args) => kubectl(args, kubectlTarget)),
    clusters: (detection.clusters ?? []).map(onlyClusterId),
    marksUnknown: Array.isArray(marksUnknown)
      ? marksUnknown.map(({ group, kind, namespace }) => ({ group, kind, namespace }))
      : marksUnknown,
  };
}
