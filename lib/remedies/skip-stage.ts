// Shared by skip-drain and skip-volume-wait.
import { Machine } from "@/lib/capi/machine";
import type { DeletionStage } from "@/lib/capi/machine-deletion";
import { hasAnnotation } from "@/lib/kube/object";
import { inView, notPaused } from "./guards";
import { annotation, guard, nameOf, type Proposal, type Situation } from "./remedy";
import { selfManagementWarnings } from "./warnings";

interface Skip {
  stage: DeletionStage;
  /** As in "It is ...". */
  doing: string;
  key: string;
  cost: string;
}

export function skipStage(situation: Situation, { stage, doing, key, cost }: Skip): Proposal {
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
      notPaused(situation),
    ],
    changes: machine ? [{ description: `Annotate ${nameOf(target)}`, on: target, patch: annotation(key, "") }] : [],
    warnings: selfManagementWarnings(situation),
  };
}
