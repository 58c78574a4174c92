// Shared by skip-drain and skip-volume-wait.
import { formatDuration } from "@/lib/api/duration";
import type { Guard } from "@/lib/api/plans";
import { Machine } from "@/lib/capi/model/machine";
import type { Deletion, DeletionStage } from "@/lib/capi/model/machine-deletion";
import type { Resource } from "@/lib/capi/model/resource";
import { nameOf } from "@/lib/kube/identity";
import { hasAnnotation } from "@/lib/kube/object";
import type { Rule } from "@/lib/rules/rule";
import { stakeOf } from "./at-stake";
import { connected, inView, noActiveTwin, notPaused } from "./guards";
import { machineDeleted, milestone } from "./milestones";
import { annotation, guard, tooEarly, type Remedy, type Situation } from "./remedy";
import { hookWarnings, selfManagementWarnings } from "./warnings";

interface Skip {
  stage: DeletionStage;
  /** The rule that reports this stage as stuck. */
  rule: Pick<Rule, "id" | "patience">;
  /** What the Machine does in this stage, to complete "It is ...". */
  doing: string;
  key: string;
  cost: (name: string) => string;
}

const deletionOf = (target: Resource | undefined): Deletion | undefined =>
  target instanceof Machine ? target.deletion : undefined;

function overdue({ target, reader, diagnosis, now }: Situation, { id, patience }: Skip["rule"]): Guard {
  const { since = now, timesOutAt = now } = deletionOf(target) ?? {};
  const waited = formatDuration(now - since);
  const dueAt = since + (diagnosis.configuredPatience(id, reader.managementCluster) ?? patience);
  return guard(
    "overdue",
    `It has waited for ${waited}`,
    timesOutAt > now
      ? tooEarly("A timeout will end the wait by itself", timesOutAt - now)
      : tooEarly(`It has waited for only ${waited}, and may still finish`, dueAt - now),
  );
}

export const skipStage = ({
  stage,
  rule,
  doing,
  key,
  cost,
}: Skip): Pick<Remedy, "preconditions" | "propose" | "progress"> => ({
  preconditions: {
    caution: (name) => `Do not skip this step of ${name} as things stand`,
    check(subject) {
      const { target } = subject;
      return [
        guard(
          "deleting",
          "The Machine is already being deleted",
          !deletionOf(target) && `${nameOf(target)} is not a Machine that is being deleted`,
        ),
        guard("at-stage", `It is ${doing}`, deletionOf(target)?.stage !== stage && `It is not ${doing}`),
        guard(
          "not-skipped",
          "It has not been told to skip this yet",
          hasAnnotation(target.object, key) && "It has the annotation already",
        ),
        notPaused(subject),
        connected(subject),
        noActiveTwin(subject),
      ];
    },
  },
  propose(situation) {
    const { target } = situation;
    const machines = target instanceof Machine ? [target] : [];
    const stake = stakeOf(situation);
    return {
      cost: cost(nameOf(target)),
      guards: [overdue(situation, rule), inView(situation)],
      changes: machines.map((on) => ({ description: `Annotate ${nameOf(on)}`, on, patch: annotation(key, "") })),
      stake,
      warnings: [
        ...(stake?.warnings ?? []),
        ...hookWarnings(situation, machines),
        ...selfManagementWarnings(situation),
      ],
    };
  },
  progress: (aftermath) => [
    milestone(`It is no longer ${doing}`, deletionOf(aftermath.target)?.stage !== stage),
    machineDeleted(aftermath),
  ],
});
