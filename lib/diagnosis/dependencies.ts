import { MultiMap } from "@/lib/kube/multi-map";

/** Records which units read which index keys of which management cluster. */
export class Dependencies<Unit extends object> {
  private readonly readers = new MultiMap<Unit>();
  private readonly reads = new Map<Unit, string[]>();

  /** Replaces what a unit depends on with what it reads during `work`. */
  track<Result>(unit: Unit, work: (onRead: (managementCluster: string, indexKey: string) => void) => Result): Result {
    this.forget(unit);
    const reads: string[] = [];
    this.reads.set(unit, reads);
    return work((managementCluster, indexKey) => {
      const key = [managementCluster, indexKey].join("\n");
      reads.push(key);
      this.readers.add(key, unit);
    });
  }

  forget(unit: Unit): void {
    for (const key of this.reads.get(unit) ?? []) this.readers.delete(key, unit);
    this.reads.delete(unit);
  }

  readersOf(managementCluster: string, indexKey: string): Iterable<Unit> {
    return this.readers.get(`${managementCluster}\n${indexKey}`);
  }
}
