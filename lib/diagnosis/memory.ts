// What Refloat saw and the objects do not record. It is stored, so that a restart resets no clock.
import type { FormerIds } from "./former-ids";
import type { Standing } from "./standing";
import type { Unit } from "./unit";
import type { Memory } from "./verdict";

export type UnitMemory = Memory & Pick<Unit, "wasUnhealthy" | "recoveredAt">;

/** What a new diagnosis takes over from an earlier one. */
export interface Recall {
  formerIds?: FormerIds;
  /** By the unit's key. */
  memoryOf(unit: string): UnitMemory | undefined;
  /** When the management cluster was last watched, if ever. */
  watchedAt(managementCluster: string): number | undefined;
}

/** Only a fault that is due may be shown again without its rule detecting it. */
const withoutWords = <Kind extends Standing>(standing: Kind): Kind => ({
  ...standing,
  suspicion: { ...standing.suspicion, evidence: [], advice: "", remedies: [] },
});

/** Nothing for a unit that has never been at fault. */
export function memoryOf({ verdict, wasUnhealthy, recoveredAt }: Readonly<Unit>): UnitMemory | undefined {
  const { standings = [], remembered = [] } = verdict ?? {};
  const own = remembered.filter(({ isOuter }) => !isOuter).map(withoutWords);
  const isEmpty = standings.length + own.length === 0 && !wasUnhealthy && recoveredAt === undefined;
  return isEmpty
    ? undefined
    : {
        standings: standings.map((it) => (it.isDue ? it : withoutWords(it))),
        remembered: own,
        wasUnhealthy,
        recoveredAt,
      };
}

const clockOf = ({ suspicion, since, dueAt, isDue, isUnrecovered }: Standing) =>
  [suspicion.key, since, dueAt, isDue, isUnrecovered].join();

/** Changes when a memory is worth storing again, which a reworded message is not. */
export const clocksOf = (memory: UnitMemory | undefined): string =>
  memory
    ? [memory.wasUnhealthy, memory.recoveredAt, ...[...memory.standings, ...memory.remembered].map(clockOf)].join("\n")
    : "";
