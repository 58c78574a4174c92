import { createHash } from "node:crypto";
import type { ClusterId } from "@/lib/api/clusters";
import type { Severity } from "@/lib/api/vocabulary";
import { heldUpBy } from "@/lib/capi/held-up";
import { Resource } from "@/lib/capi/resource";
import { objectKey, type GroupKind, type ObjectRef } from "@/lib/kube/identity";
import { ruleOf } from "@/lib/rules";
import type { Category } from "@/lib/rules/categories";
import type { Citation, Detection, Offer, Rule } from "@/lib/rules/rule";
import { recoveryOf, type Recovery } from "./recovery";

/** A detection as plain data, which outlives the model that it was read from. */
export interface Suspicion {
  /** Of the finding that it would become or share. */
  id: string;
  /** The id that its own group gives it. `id` differs if it has joined the finding of another group. */
  ownId: string;
  signature?: string;
  /** The id that release 0.1 gave it, where that differs. */
  formerId?: string;
  /** It lies outside the namespace of the former finding, whose silence must not come to cover other tenants. */
  isWiderThanFormer?: boolean;
  /** Tells it from the others that share the finding. */
  key: string;
  rule: string;
  managementCluster: string;
  severity: Severity;
  /** Its object, that object's parent, and so on up to the Cluster. */
  lineage: [ObjectRef, ...ObjectRef[]];
  /** The keys of what it holds up. */
  reach: string[];
  /** The keys of what it holds up without everything below that. */
  alsoHoldsUp?: string[];
  recovery?: Recovery;
  since?: number;
  undated: boolean;
  reportedAt?: number;
  lastProgress?: number;
  unblockedAt?: number;
  waiting?: string;
  /** False for an advisory, and for what only looms. */
  holdsUp: boolean;
  patience: number;
  notBefore?: number;
  until?: number;
  worksBlind: boolean;
  summary: { one: string; many: string };
  evidence: Citation[];
  advice: string;
  remedies: Offer[];
  clusters: ClusterId[];
  blinds?: "everything" | (GroupKind & { namespace?: string })[];
}

export const isA = (category: Category, { rule }: Pick<Suspicion, "rule">): boolean =>
  ruleOf(rule)?.category === category;

const MAX_DETAIL = 1500;

const plain = ({ group, kind, namespace, name }: ObjectRef): ObjectRef => ({ group, kind, namespace, name });

const shorten = (text: string): string => (text.length > MAX_DETAIL ? `${text.slice(0, MAX_DETAIL)}…` : text);

interface Origin {
  rule: Rule;
  managementCluster: string;
  /** Tells alike detections in one cluster from those in the next. */
  within: string;
  patience: number;
}

export function toSuspicion(detection: Detection, { rule, managementCluster, within, patience }: Origin): Suspicion {
  const { object, alike, formerly, summary, blinds } = detection;
  const idOf = (groupKey: string | undefined, about: ObjectRef) =>
    createHash("sha256")
      .update(
        JSON.stringify([
          managementCluster,
          rule.id,
          ...(groupKey === undefined ? [objectKey(about)] : [within, groupKey]),
        ]),
      )
      .digest("hex")
      .slice(0, 16);
  const id = idOf(alike, object);
  const severity = detection.severity ?? rule.severity;
  return {
    id,
    ownId: id,
    signature: detection.signature && `${rule.id} ${detection.signature}`,
    formerId: formerly && idOf(formerly.alike, formerly.object ?? object),
    isWiderThanFormer: formerly?.object && formerly.object.namespace !== object.namespace,
    key: `${id} ${objectKey(object)} ${detection.instance ?? ""}`,
    rule: rule.id,
    managementCluster,
    severity,
    lineage: [
      plain(object),
      ...(object instanceof Resource ? object.lineage.slice(1) : detection.owner ? [detection.owner] : []).map(plain),
    ],
    reach: (detection.holdsUp ?? (object instanceof Resource ? heldUpBy(object) : [])).map(({ key }) => key),
    alsoHoldsUp: detection.alsoHoldsUp?.map(({ key }) => key),
    recovery: recoveryOf(rule, detection),
    since: detection.since,
    undated: detection.undated ?? false,
    reportedAt: detection.reportedAt,
    lastProgress: detection.lastProgress,
    unblockedAt: detection.unblockedAt,
    waiting: detection.waiting,
    holdsUp: severity !== "info" && !detection.looming,
    patience: patience * (detection.slowness ?? 1),
    notBefore: detection.notBefore,
    until: detection.until,
    worksBlind: rule.worksBlind ?? false,
    summary: typeof summary === "string" ? { one: summary, many: summary } : summary,
    evidence: detection.evidence.map((citation) => ({
      ...citation,
      object: plain(citation.object),
      detail: shorten(citation.detail),
    })),
    advice: detection.advice,
    remedies: (detection.remedies ?? []).map((offer) => ({ ...offer, object: plain(offer.object) })),
    clusters: (detection.clusters ?? []).map(({ managementCluster, namespace, name }) => ({
      managementCluster,
      namespace,
      name,
    })),
    blinds: Array.isArray(blinds) ? blinds.map(({ group, kind, namespace }) => ({ group, kind, namespace })) : blinds,
  };
}
