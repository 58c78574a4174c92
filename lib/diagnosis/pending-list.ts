import type { Finding } from "@/lib/api/findings";
import { compareText } from "@/lib/api/words";
import type { Evaluation } from "./evaluation";
import { FindingList } from "./finding-list";
import type { Unit } from "./unit";

/** The fleet's faults that are seen and not yet due, except those that will only join an open finding. */
export class PendingList {
  private readonly all = new FindingList(({ pending }) => pending);
  private listed?: { from: Finding[][]; list: Finding[] };

  /** Soonest first, and the same array until one changes. */
  list(open: Finding[]): Finding[] {
    const from = [this.all.list(), open];
    if (!this.listed?.from.every((list, index) => list === from[index])) {
      const openIds = new Set(open.map(({ id }) => id));
      const list = this.all.list().filter(({ id }) => !openIds.has(id));
      this.listed = { from, list: list.sort((a, b) => compareText(a.dueAt ?? "", b.dueAt ?? "")) };
    }
    return this.listed.list;
  }

  replace(unit: Unit, before: Evaluation | undefined, after: Evaluation | undefined): void {
    this.all.replace(unit, before, after);
  }
}
