import { isDeepStrictEqual } from "node:util";
import type { Finding } from "@/lib/api/findings";
import { compareText } from "@/lib/api/words";
import { byUrgency, mergeFindings, withClusters } from "./finding";
import type { Unit } from "./unit";
import type { Shares, Verdict } from "./verdict";

type Select = (verdict: Verdict) => Shares;

const NOTHING: Shares = { findings: [], heldBy: [] };

const idsIn = ({ findings, heldBy }: Shares): string[] => [
  ...findings.map(({ id }) => id),
  ...heldBy.map(({ findingId }) => findingId),
];

/** Those of the listed findings that a unit has a share in. */
export function sharedIn(shares: Shares | undefined, listed: readonly Finding[]): Finding[] {
  const ids = new Set(idsIn(shares ?? NOTHING));
  return listed.filter(({ id }) => ids.has(id));
}

/** Nothing while only the clusters still speak of it, and its own unit has let it go. */
function assemble(id: string, parties: Iterable<Unit>, sharesOf: (verdict?: Verdict) => Shares): Finding | undefined {
  const units = [...parties].sort((a, b) => compareText(a.key, b.key));
  const [first, ...others] = units.flatMap(({ verdict }) =>
    sharesOf(verdict).findings.filter((part) => part.id === id),
  );
  const clusters = units.filter(({ scope }) => scope === "cluster");
  return (
    first &&
    withClusters(
      mergeFindings([first, ...others]),
      clusters.map(({ namespace, name }) => `${namespace}/${name}`),
      clusters.flatMap(
        ({ verdict }) => sharesOf(verdict).heldBy.find(({ findingId }) => findingId === id)?.symptoms ?? [],
      ),
    )
  );
}

/** The fleet's findings, each with the clusters that it holds up. A change puts together only those that it touches. */
export class Listing {
  private readonly parties = new Map<string, Set<Unit>>();
  private readonly findings = new Map<string, Finding>();
  private readonly outdated = new Set<string>();
  private sorted: Finding[] = [];

  constructor(private readonly select: Select = (verdict) => verdict) {}

  private readonly sharesOf = (verdict?: Verdict): Shares => (verdict ? this.select(verdict) : NOTHING);

  /** Worst and oldest first, and the same array until one changes. */
  list(): Finding[] {
    if (this.outdated.size === 0) return this.sorted;
    for (const id of this.outdated) {
      const finding = assemble(id, this.parties.get(id) ?? [], this.sharesOf);
      if (finding) this.findings.set(id, finding);
      else this.findings.delete(id);
    }
    this.outdated.clear();
    return (this.sorted = [...this.findings.values()].sort(byUrgency));
  }

  replace(unit: Unit, before: Verdict | undefined, after: Verdict | undefined): void {
    const [old, current] = [this.sharesOf(before), this.sharesOf(after)];
    if (isDeepStrictEqual([old.findings, old.heldBy], [current.findings, current.heldBy])) return;
    for (const id of idsIn(old)) {
      this.outdated.add(id);
      this.parties.get(id)?.delete(unit);
      if (this.parties.get(id)?.size === 0) this.parties.delete(id);
    }
    for (const id of idsIn(current)) {
      this.outdated.add(id);
      this.parties.set(id, (this.parties.get(id) ?? new Set<Unit>()).add(unit));
    }
  }
}
