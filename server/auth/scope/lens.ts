import type { Finding } from "@/lib/api/findings";
import { homeOf } from "@/lib/capi/tenancy";
import { displayName } from "@/lib/kube/identity";
import { managementClusterRef } from "@/lib/rules/unreadable";
import type { Scope } from "./scope";
import { summaryOfRule, TWIN_SUMMARIES, WITHHELD } from "./wording";

export type Cause = Pick<Finding, "rule" | "managementCluster" | "object" | "summary"> & {
  evidence: { managementCluster?: string }[];
};

const isPartOfName = (character = ""): boolean => /[\w-]/.test(character);

function mentions(text: string, name: string): boolean {
  for (let at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + 1))
    if (!isPartOfName(text[at - 1]) && !isPartOfName(text[at + name.length])) return true;
  return false;
}

/** A scope held against one fleet. It decides which words and objects may be shown. */
export class Lens {
  constructor(
    readonly scope: Scope,
    private readonly sources: readonly { name: string }[],
  ) {}

  /** The management clusters in which this namespace is out of scope. */
  private hidden(namespace: string): string[] {
    return this.sources.map(({ name }) => name).filter((name) => !this.scope.sees(name, namespace));
  }

  /** Free text about a namespace, unless it names a management cluster where that is out of scope. */
  text(text: string, namespace: string, otherwise = WITHHELD): string {
    return this.hidden(namespace).some((name) => mentions(text, name)) ? otherwise : text;
  }

  /** The management cluster stands in for an object that is out of scope. */
  object(managementCluster: string, object: string): string {
    return this.scope.seesObject(managementCluster, object)
      ? object
      : displayName(managementClusterRef(managementCluster));
  }

  /** Whether its object is in scope, in every management cluster that it cites. */
  seesCause({ managementCluster: home, object, evidence }: Cause): boolean {
    const places = [home, ...evidence.map(({ managementCluster = home }) => managementCluster)];
    return places.every((place) => this.scope.seesObject(place, object));
  }

  summary(cause: Cause): string {
    return this.seesCause(cause) ? cause.summary : summaryOfRule(cause.rule);
  }

  /** For a summary that was kept without its evidence, and so might tell of a twin in any management cluster. */
  keptSummary(kept: Omit<Cause, "evidence">): string {
    const mayHaveTwin = kept.rule in TWIN_SUMMARIES && kept.object.startsWith("Cluster/");
    const evidence = mayHaveTwin ? this.hidden(homeOf(kept.object)).map((name) => ({ managementCluster: name })) : [];
    return this.summary({ ...kept, evidence });
  }
}
