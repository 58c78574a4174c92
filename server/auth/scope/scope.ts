import picomatch from "picomatch";
import type { Right } from "@/lib/api/identity";
import { homeOf, SHARED } from "@/lib/capi/names";
import { matchesWildcard } from "@/lib/kube/selector";

/**
 * `bash` lets * match a slash, which a context named after a cloud resource may have. A token's patterns are not
 * trusted, because a glob can be written to take minutes.
 */
export const matcherOf = (patterns: string[], isTrusted = true): ((name: string) => boolean) => {
  const matches = isTrusted
    ? picomatch(patterns, { bash: true, dot: true, nonegate: true })
    : (name: string) => patterns.some((pattern) => matchesWildcard(pattern, name));
  return patterns.includes("*") ? () => true : (name) => name !== SHARED && matches(name);
};

export const isOnEverything = ({ managementClusters, namespaces }: Right): boolean =>
  managementClusters.includes("*") && namespaces.includes("*");

/** What someone may see and change: the union of their rights, as far as `ceiling` allows it too. */
export class Scope {
  /** The key is equal for scopes that see the same, and may change the same. */
  readonly key: string;
  readonly isEmpty: boolean;
  readonly seesEverything: boolean;
  private readonly grants;

  constructor(
    rights: readonly Right[],
    private readonly ceiling?: Scope,
  ) {
    const spell = (some: readonly Right[]) =>
      [...new Set(some.map(({ managementClusters, namespaces }) => JSON.stringify([managementClusters, namespaces])))]
        .sort()
        .join();
    this.key = `${spell(rights)} ${spell(rights.filter(({ role }) => role === "operator"))} ${ceiling?.key ?? ""}`;
    this.isEmpty = rights.length === 0 || ceiling?.isEmpty === true;
    this.seesEverything = rights.some(isOnEverything) && (ceiling?.seesEverything ?? true);
    this.grants = rights.map(({ role, managementClusters, namespaces }) => ({
      role,
      isIn: matcherOf(managementClusters, !ceiling),
      covers: matcherOf(namespaces, !ceiling),
    }));
  }

  /** Whether any part of it is in scope. */
  knows(managementCluster: string): boolean {
    return this.grants.some(({ isIn }) => isIn(managementCluster)) && (this.ceiling?.knows(managementCluster) ?? true);
  }

  sees(managementCluster: string, namespace: string): boolean {
    return (
      this.grants.some(({ isIn, covers }) => isIn(managementCluster) && covers(namespace)) &&
      (this.ceiling?.sees(managementCluster, namespace) ?? true)
    );
  }

  seesAllOf(managementCluster: string): boolean {
    return this.sees(managementCluster, SHARED);
  }

  seesObject(managementCluster: string, object: string): boolean {
    return this.sees(managementCluster, homeOf(object));
  }

  operates(managementCluster: string, object: string): boolean {
    const home = homeOf(object);
    return (
      this.grants.some(({ role, isIn, covers }) => role === "operator" && isIn(managementCluster) && covers(home)) &&
      (this.ceiling?.operates(managementCluster, object) ?? true)
    );
  }
}
