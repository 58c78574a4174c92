import { compareText } from "@/lib/api/words";
import type { Fault } from "./fault";
import type { FaultState } from "./fault-state";

/**
 * Gives the groups of one cluster that report the same error one finding, under the id of the group that had it
 * first. Once a group's fault is due it keeps its id, so a reworded message neither splits nor joins findings.
 */
export function joinGroups(faults: Fault[], before: readonly FaultState[]): Fault[] {
  const signed = faults
    .filter(({ signature }) => signature !== undefined)
    .sort((a, b) => (a.since ?? 0) - (b.since ?? 0) || compareText(a.key, b.key));
  if (signed.length === 0) return faults;
  const due = before.filter(({ isDue, undetectedAt, isUnrecovered }) => isDue && (!undetectedAt || isUnrecovered));
  const ids = new Map(due.map(({ fault }) => [fault.ownId, fault.id]));
  const bySignature = new Map<string | undefined, string>();
  const settledFirst = [...signed.filter(({ ownId }) => ids.has(ownId)), ...signed];
  for (const { ownId, signature } of settledFirst) {
    const id = ids.get(ownId) ?? bySignature.get(signature) ?? ownId;
    ids.set(ownId, id);
    if (!bySignature.has(signature)) bySignature.set(signature, id);
  }
  return faults.map((fault) => (fault.signature ? { ...fault, id: ids.get(fault.ownId) ?? fault.id } : fault));
}
