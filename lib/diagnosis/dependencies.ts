/** Records which units read which index keys of which management cluster. */
export class Dependencies<Unit> {
  private readonly readers = new Map<string, Set<Unit>>();
  private readonly reads = new Map<Unit, Set<string>>();

  /** Replaces what a unit depends on with what it reads during `work`. */
  track<Result>(unit: Unit, work: (onRead: (managementCluster: string, indexKey: string) => void) => Result): Result {
    this.forget(unit);
    const reads = new Set<string>();
    this.reads.set(unit, reads);
    return work((managementCluster, indexKey) => {
      const key = `${managementCluster}\n${indexKey}`;
      reads.add(key);
      this.readers.set(key, (this.readers.get(key) ?? new Set<Unit>()).add(unit));
    });
  }

  forget(unit: Unit): void {
    for (const key of this.reads.get(unit) ?? []) {
      const readers = this.readers.get(key);
      readers?.delete(unit);
      if (readers?.size === 0) this.readers.delete(key);
    }
    this.reads.delete(unit);
  }

  readersOf(managementCluster: string, indexKey: string): Iterable<Unit> {
    return this.readers.get(`${managementCluster}\n${indexKey}`) ?? [];
  }
}
