import { isFalse, isTrue, timesOf, type Condition } from "@/lib/kube/conditions";
import { numberAt, textAt, timeAt } from "@/lib/kube/fields";
import { earliest, latest, parseDuration, seconds } from "@/lib/kube/time";
import { ANNOTATION } from "../names";
import type { Resource } from "./resource";

export type DeletionStage = "pre-drain-hook" | "drain" | "volumes" | "pre-terminate-hook" | "teardown";

export interface Deletion {
  stage: DeletionStage;
  /** When this stage began. */
  since?: number;
  /** When a timeout ends this stage by itself. */
  timesOutAt?: number;
  /** The annotations that hold this stage. */
  hooks: string[];
  conditions: Condition[];
}

interface StageSignals {
  stage: DeletionStage;
  /** The v1beta1 condition that is False during the stage. */
  type: string;
  /** The reason of the v1beta2 Deleting condition during the stage. */
  reason: string;
  hookPrefix?: string;
  startField?: string;
  timeoutField?: string;
}

const STAGES: readonly StageSignals[] = [
  {
    stage: "pre-drain-hook",
    type: "PreDrainDeleteHookSucceeded",
    reason: "WaitingForPreDrainHook",
    hookPrefix: ANNOTATION.preDrainHook,
  },
  {
    stage: "drain",
    type: "DrainingSucceeded",
    reason: "DrainingNode",
    startField: "nodeDrainStartTime",
    timeoutField: "nodeDrainTimeout",
  },
  {
    stage: "volumes",
    type: "VolumeDetachSucceeded",
    reason: "WaitingForVolumeDetach",
    startField: "waitForNodeVolumeDetachStartTime",
    timeoutField: "nodeVolumeDetachTimeout",
  },
  {
    stage: "pre-terminate-hook",
    type: "PreTerminateDeleteHookSucceeded",
    reason: "WaitingForPreTerminateHook",
    hookPrefix: ANNOTATION.preTerminateHook,
  },
];

function currentStage(machine: Resource): StageSignals | undefined {
  const deleting = machine.conditionsOf("Deleting").find(isTrue);
  if (deleting && deleting.reason !== "InternalError") return STAGES.find(({ reason }) => reason === deleting.reason);
  // A stage that was skipped or timed out leaves its condition False, so the last stage to have one decides.
  const reached = STAGES.findLast(({ type }) => machine.conditionsOf(type).length > 0);
  return reached && machine.conditionsOf(reached.type).some(isFalse) ? reached : undefined;
}

export function timeoutOf({ object }: Resource, field: string): number | undefined {
  const inSeconds = numberAt(object, `spec.deletion.${field}Seconds`);
  // Zero means no timeout.
  return (
    (inSeconds === undefined ? parseDuration(textAt(object, `spec.${field}`) ?? "") : seconds(inSeconds)) || undefined
  );
}

export function readDeletion(machine: Resource, infrastructure: Resource | undefined): Deletion | undefined {
  if (!machine.isDeleting) return undefined;
  const signals = infrastructure?.isDeleting ? undefined : currentStage(machine);
  const startOf = ({ startField }: StageSignals) =>
    startField === undefined ? undefined : timeAt(machine.object, `status.deletion.${startField}`);
  const passed = STAGES.slice(0, signals && STAGES.indexOf(signals));
  const passedAt = latest([
    machine.deletingSince,
    ...passed.map(startOf),
    ...timesOf(machine.conditionsOf(...passed.map(({ type }) => type)).filter(isTrue)),
  ]);
  const deleting = machine.conditionsOf("Deleting").filter(isTrue);
  if (!signals) return { stage: "teardown", since: passedAt, hooks: [], conditions: deleting };

  const { stage, type, hookPrefix, timeoutField } = signals;
  const own = machine.conditionsOf(type).filter(isFalse);
  // A hook's condition keeps its message, so its time can be trusted. A drain's time resets with every evicted Pod.
  const reported = hookPrefix ? own[0]?.since : undefined;
  const since = startOf(signals) ?? reported ?? earliest([...timesOf(own), passedAt]);
  const timeout = timeoutField && timeoutOf(machine, timeoutField);
  const annotations = Object.keys(machine.object.metadata.annotations ?? {});
  return {
    stage,
    since,
    timesOutAt: since !== undefined && timeout ? since + timeout : undefined,
    hooks: hookPrefix ? annotations.filter((key) => key.startsWith(hookPrefix)).sort() : [],
    conditions: [...deleting, ...own],
  };
}
