import { createHash } from "node:crypto";
import { compareText } from "@/lib/api/words";
import type { Fault } from "./fault";
import type { FaultState } from "./fault-state";
import type { Unit } from "./unit";

interface Cause {
  holders: Map<Unit, Fault>;
  /** The id of its finding. It is chosen again whenever the holders change, until one of them falls due. */
  id?: string;
  isSettled?: boolean;
}

const nextId = (id: string): string => createHash("sha256").update(id).digest("hex").slice(0, id.length);

const byAge = (a: Fault, b: Fault): number => (a.since ?? 0) - (b.since ?? 0) || compareText(a.key, b.key);

/**
 * Gives faults with the same signature one finding, under the id of the one that began first, so that no message goes
 * into an id. A fault that is due keeps its id, so a reworded message does not end its finding.
 */
export class CommonCauses {
  private readonly causes = new Map<string, Cause>();
  /** By the id of its finding, each cause that has opened one. */
  private readonly opened = new Map<string, Cause>();
  private readonly signatures = new Map<Unit, string[]>();

  /** Notes what a unit's rules have found. Gives the other units whose pending findings may get another id by that. */
  replace(unit: Unit, faults: readonly Fault[]): Unit[] {
    const signed = faults.filter(({ signature }) => signature !== undefined).sort(byAge);
    const oldest = new Map(signed.toReversed().map((fault) => [fault.signature ?? "", fault]));
    const touched = new Set([...(this.signatures.get(unit) ?? []), ...oldest.keys()]);
    if (oldest.size > 0) this.signatures.set(unit, [...oldest.keys()]);
    else this.signatures.delete(unit);

    return [...touched].flatMap((signature) => {
      const cause = this.causes.get(signature) ?? { holders: new Map<Unit, Fault>() };
      const [before, after] = [cause.holders.get(unit), oldest.get(signature)];
      if (after) cause.holders.set(unit, after);
      else cause.holders.delete(unit);
      if (cause.holders.size > 0) this.causes.set(signature, cause);
      else this.causes.delete(signature);
      if (cause.holders.size === 0 && this.opened.get(cause.id ?? "") === cause) this.opened.delete(cause.id ?? "");
      if (cause.isSettled || cause.id === undefined || (before && after && byAge(before, after) === 0)) return [];
      cause.id = undefined;
      return [...cause.holders.keys()];
    });
  }

  /** `before`: the unit's states at its last evaluation. */
  join(unit: Unit, before: readonly FaultState[]): Fault[] {
    const { faults } = unit;
    const kept = new Map(before.filter(({ isDue }) => isDue).map(({ fault }) => [fault.ownId, fault.id]));
    const ids = new Map<string, string>();
    for (const fault of faults) {
      const id = kept.get(fault.ownId);
      if (id && !this.isTaken(id, unit, fault)) ids.set(fault.ownId, id);
    }
    const unused = (id: string, fault: Fault): string =>
      this.isTaken(id, unit, fault) ? unused(nextId(id), fault) : id;
    for (const fault of faults.filter(({ ownId }) => !ids.has(ownId)).sort(byAge)) {
      const cause = this.causes.get(fault.signature ?? "");
      if (cause) cause.id ??= unused([...cause.holders.values()].sort(byAge)[0]?.ownId ?? fault.ownId, fault);
      if (!ids.has(fault.ownId)) ids.set(fault.ownId, cause?.id ?? unused(fault.ownId, fault));
    }
    return ids.size === 0 ? faults : faults.map((fault) => ({ ...fault, id: ids.get(fault.ownId) ?? fault.id }));
  }

  /** From now on, later faults join the findings that these have opened. */
  settle(unit: Unit, states: readonly FaultState[]): void {
    for (const { fault, isDue } of states) {
      const cause = isDue ? this.causes.get(fault.signature ?? "") : undefined;
      if (!cause || cause.isSettled || this.isTaken(fault.id, unit, fault)) continue;
      this.opened.set(fault.id, Object.assign(cause, { id: fault.id, isSettled: true }));
    }
  }

  /** Whether other clusters have a finding of this id for another cause. A fault must not hide in that. */
  private isTaken(id: string, unit: Unit, { signature = "" }: Fault): boolean {
    const cause = this.opened.get(id);
    return (
      cause !== undefined &&
      cause !== this.causes.get(signature) &&
      cause.holders.size > Number(cause.holders.has(unit))
    );
  }
}
