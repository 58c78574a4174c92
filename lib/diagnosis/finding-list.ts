import { isDeepStrictEqual } from "node:util";
import type { Finding } from "@/lib/api/findings";
import { compareText } from "@/lib/api/words";
import type { Evaluation, UnitFindings } from "./evaluation";
import { byUrgency, mergeFindings, withClusters } from "./finding";
import type { Unit } from "./unit";

const NOTHING: UnitFindings = { findings: [], outerFindings: [] };

const idsIn = ({ findings, outerFindings }: UnitFindings): string[] => [
  ...findings.map(({ id }) => id),
  ...outerFindings.map(({ findingId }) => findingId),
];

/** The listed findings that a unit has opened, or that block it. */
export function listedFor(unitFindings: UnitFindings | undefined, listed: readonly Finding[]): Finding[] {
  const ids = new Set(idsIn(unitFindings ?? NOTHING));
  return ids.size === 0 ? [] : listed.filter(({ id }) => ids.has(id));
}

/** The fleet's findings, each with the clusters that it blocks. A change rebuilds only the findings that it affects. */
export class FindingList {
  private readonly unitsByFinding = new Map<string, Set<Unit>>();
  private readonly findings = new Map<string, Finding>();
  private readonly outdated = new Set<string>();
  private sorted: Finding[] = [];

  constructor(private readonly select = (evaluation: Evaluation): UnitFindings => evaluation) {}

  /** Worst and oldest first, and the same array until one changes. */
  list(): Finding[] {
    if (this.outdated.size === 0) return this.sorted;
    for (const id of this.outdated) {
      const finding = this.assemble(id);
      if (finding) this.findings.set(id, finding);
      else this.findings.delete(id);
    }
    this.outdated.clear();
    return (this.sorted = [...this.findings.values()].sort(byUrgency));
  }

  replace(unit: Unit, before: Evaluation | undefined, after: Evaluation | undefined): void {
    const [old, current] = [this.partOf(before), this.partOf(after)];
    if (isDeepStrictEqual([old.findings, old.outerFindings], [current.findings, current.outerFindings])) return;
    for (const id of idsIn(old)) {
      this.outdated.add(id);
      this.unitsByFinding.get(id)?.delete(unit);
      if (this.unitsByFinding.get(id)?.size === 0) this.unitsByFinding.delete(id);
    }
    for (const id of idsIn(current)) {
      this.outdated.add(id);
      this.unitsByFinding.set(id, (this.unitsByFinding.get(id) ?? new Set<Unit>()).add(unit));
    }
  }

  private partOf(evaluation: Evaluation | undefined): UnitFindings {
    return evaluation ? this.select(evaluation) : NOTHING;
  }

  /** Gives nothing if the unit that opened the finding has closed it, and only blocked clusters still refer to it. */
  private assemble(id: string): Finding | undefined {
    const units = [...(this.unitsByFinding.get(id) ?? [])].sort((a, b) => compareText(a.key, b.key));
    const [first, ...others] = units.flatMap((unit) =>
      this.partOf(unit.evaluation).findings.filter((it) => it.id === id),
    );
    if (!first) return undefined;
    const clusters = units.filter(({ scope }) => scope === "cluster");
    const names = clusters.map(({ namespace, name }) => `${namespace}/${name}`);
    const blocked = clusters.map((unit) =>
      this.partOf(unit.evaluation).outerFindings.find((it) => it.findingId === id),
    );
    const symptoms = blocked.flatMap((part) => part?.symptoms ?? []);
    return withClusters(mergeFindings([first, ...others]), names, symptoms);
  }
}
