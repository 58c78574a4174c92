import { createHash } from "node:crypto";
import type { ClusterId } from "@/lib/api/clusters";
import type { Severity } from "@/lib/api/vocabulary";
import { blockedBy } from "@/lib/capi/analysis/blocked-by";
import { Resource } from "@/lib/capi/model/resource";
import { objectKey, type ObjectRef } from "@/lib/kube/identity";
import { kubectl, type KubectlTarget } from "@/lib/kube/kubectl";
import { isCustomRule } from "@/lib/api/vocabulary";
import { ruleOf } from "@/lib/rules";
import type { Category } from "@/lib/rules/categories";
import type { Detection, Offer, Rule } from "@/lib/rules/rule";
import { recoveryOf, type Recovery } from "./recovery";

type Unchanged =
  | "since"
  | "reportedAt"
  | "lastProgress"
  | "unblockedAt"
  | "waiting"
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
  /** The id that release 0.1 gave it, where that differs. */
  formerId?: string;
  /** It lies outside the namespace of the former finding, whose silence must not come to cover other tenants. */
  isWiderThanFormer?: boolean;
  /** Tells this fault from the others that share its finding. */
  key: string;
  rule: string;
  managementCluster: string;
  severity: Severity;
  /** Its object, that object's parent, and so on up to the Cluster. */
  ownerChain: [ObjectRef, ...ObjectRef[]];
  /** The keys of the objects that it blocks, each with its subtree. */
  blocks: string[];
  /** The keys of what it holds up without everything below that. */
  alsoBlocks?: string[];
  recovery?: Recovery;
  undated: boolean;
  mayBeNew?: boolean;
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
  commands?: string[];
  clusters: ClusterId[];
}

export const isA = (category: Category, { rule }: Pick<Fault, "rule">): boolean => ruleOf(rule)?.category === category;

const MAX_DETAIL = 1500;

const plain = ({ group, kind, namespace, name }: ObjectRef): ObjectRef => ({ group, kind, namespace, name });

const shorten = (text: string): string => (text.length > MAX_DETAIL ? `${text.slice(0, MAX_DETAIL)}…` : text);

interface Origin {
  rule: Rule;
  managementCluster: string;
  /** Keeps detections with the same group key apart when they are in different clusters. */
  within: string;
  patience: number;
  kubectlTarget?: KubectlTarget;
}

export function toFault(detection: Detection, origin: Origin): Fault {
  const { rule, managementCluster, within, patience, kubectlTarget } = origin;
  const { object, groupKey, formerly, summary, marksUnknown } = detection;
  const idOf = (group: string | undefined, about: ObjectRef) =>
    createHash("sha256")
      .update(
        JSON.stringify([managementCluster, rule.id, ...(group === undefined ? [objectKey(about)] : [within, group])]),
      )
      .digest("hex")
      .slice(0, 16);
  const id = idOf(groupKey, object);
  const severity = detection.severity ?? rule.severity;
  return {
    id,
    ownId: id,
    signature: detection.signature && `${rule.id} ${detection.signature}`,
    formerId: formerly && idOf(formerly.groupKey, formerly.object ?? object),
    isWiderThanFormer: formerly?.object && formerly.object.namespace !== object.namespace,
    key: `${id} ${objectKey(object)} ${detection.instance ?? ""}`,
    rule: rule.id,
    custom: isCustomRule(rule.id) ? { explains: rule.explains, explainedBy: rule.explainedBy } : undefined,
    managementCluster,
    severity,
    ownerChain: [
      plain(object),
      ...(object instanceof Resource ? object.ownerChain.slice(1) : detection.owner ? [detection.owner] : []).map(
        plain,
      ),
    ],
    blocks: (detection.blocks ?? (object instanceof Resource ? blockedBy(object) : [])).map(({ key }) => key),
    alsoBlocks: detection.alsoBlocks?.map(({ key }) => key),
    recovery: recoveryOf(rule, detection),
    since: detection.since,
    undated: detection.undated ?? false,
    mayBeNew: detection.mayBeNew,
    reportedAt: detection.reportedAt,
    lastProgress: detection.lastProgress,
    unblockedAt: detection.unblockedAt,
    waiting: detection.waiting,
    isBlocking: severity !== "info" && !detection.nonBlocking,
    patience: patience * (detection.slowness ?? 1),
    notBefore: detection.notBefore,
    until: detection.until,
    readsSyncStatus: rule.readsSyncStatus ?? false,
    summary: typeof summary === "string" ? { one: summary, many: summary } : summary,
    evidence: detection.evidence.map((citation) => ({
      ...citation,
      object: plain(citation.object),
      detail: shorten(citation.detail),
    })),
    advice: detection.advice,
    remedies: (detection.remedies ?? []).map((offer) => ({ ...offer, object: plain(offer.object) })),
    commands: detection.commands?.map((args) => kubectl(args, kubectlTarget)),
    clusters: (detection.clusters ?? []).map(({ managementCluster, namespace, name }) => ({
      managementCluster,
      namespace,
      name,
    })),
    marksUnknown: Array.isArray(marksUnknown)
      ? marksUnknown.map(({ group, kind, namespace }) => ({ group, kind, namespace }))
      : marksUnknown,
  };
}
