import type { Finding } from "@/lib/api/findings";
import { displayName } from "@/lib/kube/identity";
import { ruleOf, RULES } from "@/lib/rules";
import { managementClusterRef } from "@/lib/rules/unreadable";
import type { Scope } from "./scope";

// These replace sentences about something outside the scope. They name nothing.

export const WITHHELD = "The details lie outside your scope";

export const OUTSIDE_SUMMARY = "The cause lies outside your scope";

export const OUTSIDE_ADVICE =
  "Part of the cause lies outside your scope. Before you change anything, ask someone who can see all of it.";

/** The rules whose findings on a Cluster may be worded from its twin. */
const TWIN_SUMMARIES = Object.fromEntries(
  RULES.filter((it) => it.mayTellOfTwin).map((it) => [it.id, it.tenantSummary]),
);

export const summaryOfRule = (rule: string): string => ruleOf(rule)?.tenantSummary ?? OUTSIDE_SUMMARY;

/** A finding's summary, with references to the object and the management clusters that it was worded from. */
type CitedSummary = Pick<Finding, "rule" | "managementCluster" | "object" | "summary"> & {
  evidence: { managementCluster?: string }[];
};

/** Decides what a scope may be shown of one fleet. It goes by references to objects, and never searches text. */
export class ScopeFilter {
  constructor(
    readonly scope: Scope,
    private readonly sources: readonly { name: string }[],
  ) {}

  /** The management clusters in which the namespace of this object is out of scope. */
  hiddenFor(object: string): string[] {
    return this.sources.map(({ name }) => name).filter((name) => !this.scope.seesObject(name, object));
  }

  /** An object that is out of scope is replaced by its management cluster: `ManagementCluster//name`. */
  object(managementCluster: string, object: string): string {
    return this.scope.seesObject(managementCluster, object)
      ? object
      : displayName(managementClusterRef(managementCluster));
  }

  /** Whether its object is in scope, in every management cluster that it cites. */
  seesCause({ managementCluster: home, object, evidence }: Omit<CitedSummary, "summary">): boolean {
    const places = [home, ...evidence.map(({ managementCluster = home }) => managementCluster)];
    return places.every((place) => this.scope.seesObject(place, object));
  }

  summary(cause: CitedSummary): string {
    return this.seesCause(cause) ? cause.summary : summaryOfRule(cause.rule);
  }

  /** A stored summary has lost its evidence. If its rule can describe a twin, that twin may be anywhere. */
  storedSummary(stored: Omit<CitedSummary, "evidence">): string {
    const mayHaveTwin = stored.rule in TWIN_SUMMARIES && stored.object.startsWith("Cluster/");
    const evidence = mayHaveTwin ? this.hiddenFor(stored.object).map((name) => ({ managementCluster: name })) : [];
    return this.summary({ ...stored, evidence });
  }
}
