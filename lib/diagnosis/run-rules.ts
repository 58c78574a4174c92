import type { ClusterId } from "@/lib/api/clusters";
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import { Cluster } from "@/lib/capi/model/cluster";
import { objectKey } from "@/lib/kube/identity";
import type { KubectlTarget } from "@/lib/kube/kubectl";
import { cite, type Detection, type Rule, type RuleScope, type Subjects } from "@/lib/rules/rule";
import { managementClusterRef, unreadable } from "@/lib/rules/unreadable";
import { toFault, type Fault } from "./fault";
import { withGuardedOffers, type ObjectionTo } from "./offers";
import { withOverride, type Overrides } from "./overrides";

export interface Settings {
  rules: readonly Rule[];
  overrides?: Overrides;
  objectionTo: ObjectionTo;
  kubectlTargetOf?(managementCluster: string): KubectlTarget | undefined;
  /** Overrides a rule's own patience. */
  patienceOf?(rule: string, managementCluster: string): number | undefined;
}

export interface DiagnosisSettings extends Settings {
  /** The least time that a fault must stay away for its finding to close. */
  resolveAfter?: number;
  /** A dump's clock, which stands still. */
  clockOf?(managementCluster: string): number | undefined;
  /** No controller runs on a dump or the demo, so a deleted Machine gets no successor that could show a recovery. */
  isInMemory?(managementCluster: string): boolean | undefined;
}

/** A rule that throws must neither take the others down nor pass for a rule that found nothing. */
function crashOf(rule: Rule, error: unknown, { managementCluster, namespace, name }: ClusterId): Detection {
  const object =
    rule.scope === "cluster"
      ? { group: "cluster.x-k8s.io", kind: "Cluster", namespace, name }
      : managementClusterRef(managementCluster);
  return {
    object,
    since: undefined,
    severity: "warning",
    summary: `Refloat could not apply the rule ${rule.id}`,
    evidence: [cite(object, String(error))],
    advice: "This is a fault in Refloat. Please report it, with a snapshot if you can.",
    marksUnknown: "everything",
  };
}

/** A rule of fleet scope has no one reader. It offers only pause and resume, which have no preconditions. */
const readerOf = (subject: Subjects[RuleScope]): CacheReader | undefined =>
  Array.isArray(subject) ? undefined : "reader" in subject ? subject.reader : subject;

export function runRules<In extends RuleScope>(
  scope: In,
  subject: Subjects[In],
  place: ClusterId,
  settings: Settings,
): Fault[] {
  const within = `${place.namespace}/${place.name}`;
  const rules = settings.rules.filter((rule): rule is Rule<In> => rule.scope === scope);
  const reader = readerOf(subject);
  const cluster = subject instanceof Cluster ? subject : undefined;
  // Detections often share an offer, and its guards read the whole cluster.
  const objections = new Map<string, string | undefined>();
  const objectionTo: ObjectionTo = (offer, reader) => {
    const key = `${offer.remedy} ${objectKey(offer.object)}`;
    if (!objections.has(key)) objections.set(key, settings.objectionTo(offer, reader));
    return objections.get(key);
  };
  return rules.flatMap((rule) => {
    try {
      return rule.detect(subject).map((detection) => {
        const managementCluster = detection.managementCluster ?? place.managementCluster;
        const patience = settings.patienceOf?.(rule.id, managementCluster) ?? rule.patience;
        const guarded = reader ? withGuardedOffers(detection, reader, objectionTo) : detection;
        const kubectlTarget = detection.commands && settings.kubectlTargetOf?.(managementCluster);
        return withOverride(
          toFault(guarded, { rule, managementCluster, within, patience, cluster, kubectlTarget }),
          settings.overrides,
        );
      });
    } catch (error) {
      const origin = {
        rule: { ...rule, id: unreadable.id },
        managementCluster: place.managementCluster,
        within,
        patience: 0,
      };
      return [toFault(crashOf(rule, error, place), origin)];
    }
  });
}
