import type { Finding } from "@/lib/api/findings";
import { compareText } from "@/lib/api/words";
import { byUrgency, mergeFindings, withClusters } from "./finding";
import type { Unit } from "./unit";
import type { Verdict } from "./verdict";

const idsIn = (verdict: Verdict | undefined): string[] =>
  verdict ? [...verdict.findings.map(({ id }) => id), ...verdict.heldBy.map(({ findingId }) => findingId)] : [];

/** Nothing while only the clusters still speak of it, and its own unit has let it go. */
function assemble(id: string, parties: Iterable<Unit>): Finding | undefined {
  const units = [...parties].sort((a, b) => compareText(a.key, b.key));
  const [first, ...others] = units.flatMap(({ verdict }) => verdict?.findings.filter((part) => part.id === id) ?? []);
  const clusters = units.filter(({ scope }) => scope === "cluster");
  return (
    first &&
    withClusters(
      mergeFindings([first, ...others]),
      clusters.map(({ namespace, name }) => `${namespace}/${name}`),
      clusters.flatMap(({ verdict }) => verdict?.heldBy.find(({ findingId }) => findingId === id)?.symptoms ?? []),
    )
  );
}

/** The fleet's findings, each with the clusters that it holds up. A change puts together only those that it touches. */
export class Listing {
  private readonly parties = new Map<string, Set<Unit>>();
  private readonly findings = new Map<string, Finding>();
  private readonly outdated = new Set<string>();
  private sorted: Finding[] = [];

  /** Worst and oldest first, and the same array until one changes. */
  list(): Finding[] {
    if (this.outdated.size === 0) return this.sorted;
    for (const id of this.outdated) {
      const finding = assemble(id, this.parties.get(id) ?? []);
      if (finding) this.findings.set(id, finding);
      else this.findings.delete(id);
    }
    this.outdated.clear();
    return (this.sorted = [...this.findings.values()].sort(byUrgency));
  }

  replace(unit: Unit, before: Verdict | undefined, after: Verdict | undefined): void {
    for (const id of idsIn(before)) {
      this.outdated.add(id);
      this.parties.get(id)?.delete(unit);
      if (this.parties.get(id)?.size === 0) this.parties.delete(id);
    }
    for (const id of idsIn(after)) {
      this.outdated.add(id);
      this.parties.set(id, (this.parties.get(id) ?? new Set<Unit>()).add(unit));
    }
  }
}
