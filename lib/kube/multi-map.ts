/** A set of objects for each key. Most keys have one, and a Set for each would double the memory of a large fleet. */
export class MultiMap<Value extends object> {
  private readonly entries = new Map<string, Value | Set<Value>>();

  get(key: string): Value[] {
    const entry = this.entries.get(key);
    return entry instanceof Set ? [...entry] : entry ? [entry] : [];
  }

  keys(): Iterable<string> {
    return this.entries.keys();
  }

  add(key: string, value: Value): void {
    const entry = this.entries.get(key);
    if (entry instanceof Set) entry.add(value);
    else if (entry !== value) this.entries.set(key, entry ? new Set([entry, value]) : value);
  }

  delete(key: string, value: Value): void {
    const entry = this.entries.get(key);
    if (entry instanceof Set) entry.delete(value);
    if (entry instanceof Set ? entry.size === 0 : entry === value) this.entries.delete(key);
  }
}
