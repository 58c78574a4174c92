import type { Finding } from "@/lib/api/findings";
import { displayName } from "@/lib/kube/identity";
import type { Fault } from "./fault";

type Recorded = Pick<Finding, "id" | "managementCluster" | "rule" | "object">;

/** What a finding is about. Unlike its id, this is the same in every release. */
export const subjectOf = ({
  managementCluster,
  rule,
  object,
}: Omit<Recorded, "id" | "rule"> & Partial<Recorded>): string => `${managementCluster} ${rule} ${object}`;

/**
 * The findings that were open when Refloat last stopped. Each keeps its id even if ids are now built in another way,
 * so that no alert or incident ends for that. After the first diagnosis, a fault's own memory carries the id on.
 */
export class RecordedIds {
  private readonly bySubject: Map<string, Recorded>;
  private readonly ids: Set<string>;
  private readonly renamed = new Map<string, Recorded>();

  constructor(recorded: readonly Recorded[]) {
    this.bySubject = new Map(recorded.map((finding) => [subjectOf(finding), finding]));
    this.ids = new Set(recorded.map(({ id }) => id));
  }

  /** Takes all the faults of one unit together, so that those which share a finding get the same id. */
  apply(faults: Fault[]): Fault[] {
    if (this.bySubject.size === 0) return faults;
    for (const fault of faults.filter(({ id }) => !this.ids.has(id) && !this.renamed.has(id))) {
      const recorded = this.bySubject.get(subjectOf({ ...fault, object: displayName(fault.ownerChain[0]) }));
      if (!recorded || faults.some(({ id }) => id === recorded.id || this.renamed.get(id) === recorded)) continue;
      this.renamed.set(fault.id, recorded);
    }
    return faults.map((fault) => ({ ...fault, id: this.renamed.get(fault.id)?.id ?? fault.id }));
  }

  /** Call it once a management cluster has been diagnosed. A later fault of the same object is a new finding. */
  forget(managementCluster: string): void {
    for (const recorded of [this.bySubject, this.renamed])
      for (const [key, finding] of recorded) if (finding.managementCluster === managementCluster) recorded.delete(key);
  }
}
