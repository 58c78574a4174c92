import { unitKey, type Unit } from "./unit";

export const WIDER_SCOPES = ["management", "namespace", "fleet"] as const;

export type WiderScope = (typeof WIDER_SCOPES)[number];

/** Which clusters lie in each unit of a wider scope. */
export class Membership {
  private readonly members = new Map<string, Set<Unit>>();

  /** By the wider unit's key. */
  of(key: string): ReadonlySet<Unit> {
    return this.members.get(key) ?? new Set();
  }

  /** Notes whether a cluster exists, and gives the scopes whose members that has changed. */
  set(cluster: Unit, exists: boolean): WiderScope[] {
    return WIDER_SCOPES.filter((scope) => {
      const key = unitKey(scope, cluster);
      const members = this.members.get(key) ?? new Set<Unit>();
      if (members.has(cluster) === exists) return false;
      if (exists) members.add(cluster);
      else members.delete(cluster);
      if (members.size > 0) this.members.set(key, members);
      else this.members.delete(key);
      return true;
    });
  }
}
