import { compareText } from "@/lib/api/words";
import type { Standing } from "./standing";
import type { Suspicion } from "./suspicion";

/**
 * Gives the groups of one cluster that report the same error one finding, under the id of the group that had it
 * first. Once a group's fault is due it keeps its id, so a reworded message neither splits nor joins findings.
 */
export function joinGroups(suspicions: Suspicion[], before: readonly Standing[]): Suspicion[] {
  const signed = suspicions
    .filter(({ signature }) => signature !== undefined)
    .sort((a, b) => (a.since ?? 0) - (b.since ?? 0) || compareText(a.key, b.key));
  if (signed.length === 0) return suspicions;
  const due = before.filter(({ isDue, undetectedAt, isUnrecovered }) => isDue && (!undetectedAt || isUnrecovered));
  const ids = new Map(due.map(({ suspicion }) => [suspicion.ownId, suspicion.id]));
  const bySignature = new Map<string | undefined, string>();
  const settledFirst = [...signed.filter(({ ownId }) => ids.has(ownId)), ...signed];
  for (const { ownId, signature } of settledFirst) {
    const id = ids.get(ownId) ?? bySignature.get(signature) ?? ownId;
    ids.set(ownId, id);
    if (!bySignature.has(signature)) bySignature.set(signature, id);
  }
  return suspicions.map((suspicion) =>
    suspicion.signature ? { ...suspicion, id: ids.get(suspicion.ownId) ?? suspicion.id } : suspicion,
  );
}
