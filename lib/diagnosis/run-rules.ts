import { cite, type Detection, type Rule, type RuleScope, type Subjects } from "@/lib/rules/rule";
import { managementClusterRef, unreadable } from "@/lib/rules/unreadable";
import { toFault, type Fault } from "./fault";

export interface Settings {
  rules: readonly Rule[];
  /** Overrides a rule's own patience. */
  patienceOf?(rule: string, managementCluster: string): number | undefined;
}

export interface Place {
  managementCluster: string;
  namespace: string;
  name: string;
}

/** A rule that throws must neither take the others down nor pass for a rule that found nothing. */
function crashOf(rule: Rule, error: unknown, { managementCluster, namespace, name }: Place): Detection {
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

export function runRules<In extends RuleScope>(
  scope: In,
  subject: Subjects[In],
  place: Place,
  settings: Settings,
): Fault[] {
  const within = `${place.namespace}/${place.name}`;
  const rules = settings.rules.filter((rule): rule is Rule<In> => rule.scope === scope);
  return rules.flatMap((rule) => {
    try {
      return rule.detect(subject).map((detection) => {
        const managementCluster = detection.managementCluster ?? place.managementCluster;
        const patience = settings.patienceOf?.(rule.id, managementCluster) ?? rule.patience;
        return toFault(detection, { rule, managementCluster, within, patience });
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
