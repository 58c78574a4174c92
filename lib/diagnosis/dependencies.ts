/** Who read which topic of which management cluster. */
export class Dependencies<Unit> {
  private readonly readers = new Map<string, Set<Unit>>();
  private readonly reads = new Map<Unit, Set<string>>();

  /** Replaces what a unit depends on with what it reads during `work`. */
  track<Result>(unit: Unit, work: (onRead: (managementCluster: string, topic: string) => void) => Result): Result {
    this.forget(unit);
    const reads = new Set<string>();
    this.reads.set(unit, reads);
    return work((managementCluster, topic) => {
      const key = `${managementCluster}\n${topic}`;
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

  readersOf(managementCluster: string, topic: string): Iterable<Unit> {
    return this.readers.get(`${managementCluster}\n${topic}`) ?? [];
  }
}
