// What Refloat saw and the objects do not record. It is stored, so that a restart resets no clock.
import { hasChurned } from "@/lib/capi/model/churn";
import type { Fault } from "./fault";
import type { FaultState, Memory } from "./fault-state";
import type { Unit } from "./unit";

export type UnitMemory = Memory & Pick<Unit, "wasUnhealthy" | "recoveredAt" | "churn">;

/** What a new diagnosis takes over from an earlier one. */
export interface RestoredState {
  /** Gives faults the ids under which their findings are on record. */
  withRecordedIds?(faults: Fault[]): Fault[];
  /** By the unit's key. */
  memoryOf(unit: string): UnitMemory | undefined;
  /** The keys of the units of a management cluster that have a memory. */
  unitsIn?(managementCluster: string): string[];
  /** When the management cluster was last watched, if ever. */
  watchedAt(managementCluster: string): number | undefined;
}

/** Only a fault that is due, or that awaits a replacement, may be shown again without its rule detecting it. */
const withoutWords = <Kind extends FaultState>(state: Kind): Kind => ({
  ...state,
  fault: { ...state.fault, evidence: [], advice: "", remedies: [], commands: undefined },
});

/** Nothing for a unit that has never been at fault. */
export function memoryOf({ evaluation, wasUnhealthy, recoveredAt, churn }: Readonly<Unit>): UnitMemory | undefined {
  const { states = [], remembered = [] } = evaluation ?? {};
  const own = remembered.filter(({ isOuter }) => !isOuter).map(withoutWords);
  const kept = churn && hasChurned(churn) ? churn : undefined;
  if (states.length + own.length === 0 && !wasUnhealthy && recoveredAt === undefined && !kept) return undefined;
  const listed = states.map((it) => (it.isDue || it.fault.recovery ? it : withoutWords(it)));
  return { states: listed, remembered: own, wasUnhealthy, recoveredAt, churn: kept };
}

const clockOf = ({ fault, since, dueAt, isDue, isUnrecovered, clearedAt }: FaultState) =>
  [fault.key, fault.severity, since, dueAt, isDue, isUnrecovered, clearedAt].join();

/** Changes when a memory is worth storing again, which a reworded message is not. */
export const clocksOf = (memory: UnitMemory | undefined): string =>
  memory
    ? [
        memory.wasUnhealthy,
        memory.recoveredAt,
        JSON.stringify(memory.churn),
        ...[...memory.states, ...memory.remembered].map(clockOf),
      ].join("\n")
    : "";
