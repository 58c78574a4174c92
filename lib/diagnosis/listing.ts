import type { Finding } from "@/lib/api/findings";
import { compareText } from "@/lib/api/words";
import { byUrgency, groupById, mergeFindings, withClusters } from "./finding";
import type { Unit } from "./unit";

/** The fleet's findings, worst and oldest first, each with the clusters that it holds up. */
export function listFindings(units: Iterable<Unit>): Finding[] {
  const involved = [...units]
    .filter(({ verdict }) => verdict && verdict.findings.length + verdict.heldBy.length > 0)
    .sort((a, b) => compareText(a.key, b.key));
  const shares = involved
    .filter(({ scope }) => scope === "cluster")
    .flatMap(({ namespace, name, verdict }) => {
      const own = verdict?.findings.map(({ id }) => ({ findingId: id, symptoms: [] })) ?? [];
      return [...own, ...(verdict?.heldBy ?? [])].map((share) => ({ ...share, cluster: `${namespace}/${name}` }));
    });
  const sharesById = groupById(shares, ({ findingId }) => findingId);
  const parts = groupById(
    involved.flatMap(({ verdict }) => verdict?.findings ?? []),
    ({ id }) => id,
  );
  return [...parts]
    .map(([id, group]) => {
      const held = sharesById.get(id) ?? [];
      return withClusters(
        mergeFindings(group),
        held.map(({ cluster }) => cluster),
        held.flatMap(({ symptoms }) => symptoms),
      );
    })
    .sort(byUrgency);
}
