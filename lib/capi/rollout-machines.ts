// Where each Machine stands in a rollout.
import type { Rollout } from "@/lib/api/rollouts";
import { MACHINE_STAGES, type MachineStage } from "@/lib/api/vocabulary";
import { healthOf } from "./health";
import type { Machine } from "./machine";
import type { DeletionStage } from "./machine-deletion";

const MOST_TILES = 24;

export interface StagedMachine {
  machine: Machine;
  stage: MachineStage;
}

export function stageOf(machine: Machine, isOutdated: boolean): StagedMachine {
  const { state } = healthOf(machine);
  if (machine.isDeleting) return { machine, stage: "leaving" };
  if (state === "unready" || (machine.failure && !machine.isModern)) return { machine, stage: "failing" };
  return { machine, stage: isOutdated ? "outdated" : state === "changing" ? "joining" : "updated" };
}

/** In a large group the Machines on the move are kept, and those at rest are thinned out in proportion. */
export function tilesOf(staged: readonly StagedMachine[]): Rollout["machines"] {
  const at = (...stages: MachineStage[]) => stages.flatMap((wanted) => staged.filter(({ stage }) => stage === wanted));
  const moving = at("failing", "leaving", "joining").slice(0, MOST_TILES);
  const resting = at("updated", "outdated");
  const room = Math.min(resting.length, MOST_TILES - moving.length);
  // Rounding up keeps the last, so that an unfinished rollout never shows as all done.
  const sample = Array.from({ length: room }, (_, index) => Math.ceil(((index + 1) * resting.length) / room) - 1);
  return [...moving, ...sample.flatMap((index) => resting[index] ?? [])]
    .sort((a, b) => MACHINE_STAGES.indexOf(a.stage) - MACHINE_STAGES.indexOf(b.stage))
    .map(({ machine, stage }) => ({ name: machine.name, stage }));
}

const DELETION_STEPS: Record<DeletionStage, string> = {
  "pre-drain-hook": "Waiting for a pre-drain hook on",
  drain: "Draining",
  volumes: "Detaching the volumes of",
  "pre-terminate-hook": "Waiting for a pre-terminate hook on",
  teardown: "Deleting",
};

function describe({ machine, stage }: StagedMachine): string {
  const { name, deletion } = machine;
  if (deletion) return `${DELETION_STEPS[deletion.stage]} ${name}`;
  if (stage === "failing") return `Waiting for ${name}, which is not healthy`;
  if (!machine.hasBootstrapData) return `Preparing the bootstrap data of ${name}`;
  return machine.providerId ? `Waiting for the Node of ${name} to join` : `Creating the server of ${name}`;
}

/** What the Machine that has waited longest is doing, if any is on the move. */
export function machineStep(staged: readonly StagedMachine[]): string | undefined {
  const [first, ...others] = staged
    .filter(({ stage }) => stage !== "updated" && stage !== "outdated")
    .sort((a, b) => (a.machine.lastProgress ?? 0) - (b.machine.lastProgress ?? 0));
  return first && `${describe(first)}${others.length > 0 ? ` (${others.length} more under way)` : ""}`;
}
