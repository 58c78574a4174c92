// Shared by skip-drain and skip-volume-wait.
import { formatDuration } from "@/lib/api/duration";
import type { Guard } from "@/lib/api/plans";
import { Machine } from "@/lib/capi/model/machine";
import type { DeletionStage } from "@/lib/capi/model/machine-deletion";
import { hasAnnotation } from "@/lib/kube/object";
import type { Rule } from "@/lib/rules/rule";
import { connected, inView, noActiveTwin, notPaused } from "./guards";
import { annotation, guard, nameOf, type Proposal, type Situation } from "./remedy";
import { selfManagementWarnings } from "./warnings";

interface Skip {
  stage: DeletionStage;
  /** The rule that reports this stage as stuck. */
  rule: Pick<Rule, "id" | "patience">;
  /** As in "It is ...". */
  doing: string;
  key: string;
  cost: string;
}

function overdue({ target, reader, diagnosis, now }: Situation, { id, patience }: Skip["rule"]): Guard {
  const deletion = target instanceof Machine ? target.deletion : undefined;
  const waited = now - (deletion?.since ?? now);
  const isYoung = waited < (diagnosis.configuredPatience(id, reader.managementCluster) ?? patience);
  return guard(
    "overdue",
    `It has waited for ${formatDuration(waited)}`,
    isYoung && `It has waited for only ${formatDuration(waited)}, and may still finish`,
    (deletion?.timesOutAt ?? now) > now && "A timeout will end the wait by itself",
  );
}

export function skipStage(situation: Situation, { stage, rule, doing, key, cost }: Skip): Proposal {
  const { target } = situation;
  const machine = target instanceof Machine ? target : undefined;
  return {
    cost,
    guards: [
      inView(situation),
      guard(
        "deleting",
        "The Machine is already being deleted",
        !machine?.isDeleting && `${nameOf(target)} is not a Machine that is being deleted`,
      ),
      guard("at-stage", `It is ${doing}`, machine?.deletion?.stage !== stage && `It is not ${doing}`),
      guard(
        "not-skipped",
        "It has not been told to skip this yet",
        hasAnnotation(target.object, key) && "It has the annotation already",
      ),
      overdue(situation, rule),
      notPaused(situation),
      connected(situation),
      noActiveTwin(situation),
    ],
    changes: machine ? [{ description: `Annotate ${nameOf(target)}`, on: target, patch: annotation(key, "") }] : [],
    warnings: selfManagementWarnings(situation),
  };
}
