import type { ClusterSummary } from "@/lib/api/clusters";
import type { Finding } from "@/lib/api/findings";
import type { SearchView } from "@/lib/api/views";
import { derived } from "@/lib/kube/memoize";
import { narrow, wordsOf } from "@/server/features/clusters/list";

const MOST_CLUSTERS = 6;
const MOST_FINDINGS = 4;

/** Puts one space before each word. In prose only the start of a word counts, or "edge" would find "ledger". */
const spaced = (text: string): string => ` ${text}`.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " ");

/** An alert from another system names a Node, a Pod or an error, so the search covers the evidence too. */
const textOf = derived(({ id, rule, managementCluster, object, summary, evidence, symptoms }: Finding) => {
  const cited = [
    ...evidence.flatMap(({ object, detail }) => [object, detail]),
    ...symptoms.map(({ object }) => object),
  ];
  return spaced(`${[id, rule, managementCluster, object, summary, ...cited].join(" ")} `);
});

export function searchView(fleet: readonly ClusterSummary[], findings: readonly Finding[], text: string): SearchView {
  const words = wordsOf(text);
  const starts = words.map(spaced);
  const matching = narrow(fleet, { search: text });
  const names = words.map((word) => word.split("/").at(-1));
  const named = matching.filter(({ name }) => names.includes(name));
  const candidates = named.length > 0 ? named : matching;
  const mentioning = findings.filter((finding) => starts.every((start) => textOf(finding).includes(start)));
  return {
    clusters: [...new Set([...named, ...matching.slice(0, MOST_CLUSTERS)])].slice(0, MOST_CLUSTERS),
    clusterCount: matching.length,
    findingCount: mentioning.length,
    findings: mentioning.slice(0, MOST_FINDINGS).map(({ id, severity, summary, managementCluster, object }) => ({
      id,
      severity,
      summary,
      managementCluster,
      object,
    })),
    meant: candidates.length === 1 ? candidates[0] : undefined,
  };
}
