import { createHash } from "node:crypto";
import { clusterIdOf } from "@/lib/api/cluster-id";
import type { Finding, FindingFilter } from "@/lib/api/findings";
import type { FindingRow } from "@/lib/api/views";
import { compareNaturally } from "@/lib/diagnosis/cluster-list";
import type { DiagnosisResults } from "@/lib/diagnosis/results";
import { groupById } from "@/lib/kube/group-by";
import { parseDisplayName } from "@/lib/kube/identity";
import { derived } from "@/lib/kube/memoize";
import { findingMatcher } from "@/lib/lists/labels";
import { matches } from "@/lib/lists/paging";
import { moveInterrupted } from "@/lib/rules/move-interrupted";
import { isExplainable } from "@/lib/workloads/inspection";

// Findings are alike if one rule says the same of each, in clusters of their own: the same Pod blocks 40 drains.

const NAME = /[\w.-]+(?:\/[\w.-]+)*/g;
/** Kubernetes ends the name of a Pod, and of a ReplicaSet, with consonants and digits. */
const GENERATED = /(?:-[b-df-hj-np-tv-xz\d]{6,10})?-[b-df-hj-np-tv-xz\d]{5}\b/g;
const UUID = /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/gi;
const HEX_ID = /\b[\da-f]{8,}\b/gi;
const NUMBER = /\d+(?:[.:]\d+)*/g;
/** An HTTP status tells two errors apart, where other numbers only count or date them. */
const HTTP_STATUS = /^[45]\d\d$/;

/** A text without what differs from cluster to cluster: the names of its own objects, ids, times and counts. */
function inGeneral(text: string, cluster: string, object: string): string {
  const isOwn = (name: string) => name === cluster || name.startsWith(`${cluster}-`) || name.endsWith(object);
  return text
    .replace(NAME, (path) => (isOwn(path.split("/").at(-1)?.replace(/\.$/, "") ?? "") ? "*" : path))
    .replace(UUID, "*")
    .replace(GENERATED, "")
    .replace(HEX_ID, "*")
    .replace(NUMBER, (number) => (HTTP_STATUS.test(number) ? number : "0"));
}

/** Equal for findings that are alike. One that holds up several clusters, or none, is like no other. */
function computeKey(finding: Finding): string {
  const { id, rule, severity, managementCluster, clusters, summary, advice, evidence } = finding;
  const spansPlaces = evidence.some((cited) => (cited.managementCluster ?? managementCluster) !== managementCluster);
  if (clusters.length !== 1 || spansPlaces) return id;
  const { name: cluster } = clusterIdOf(managementCluster, clusters[0]);
  // The summary changes with the number of Machines, so the evidence and the start of the advice stand for it.
  const [{ object, detail } = { object: finding.object, detail: summary }] = evidence;
  const { name = cluster } = parseDisplayName(object) ?? {};
  const words = [detail, advice.split(". ")[0] ?? ""].map((text) => inGeneral(text, cluster, name));
  return createHash("sha256")
    .update(JSON.stringify([rule, severity, ...words]))
    .digest("hex")
    .slice(0, 16);
}

export const groupKeyOf = derived(computeKey);

export const countClusters = (findings: readonly Finding[]): number =>
  new Set(findings.map(({ managementCluster, clusters }) => `${managementCluster}/${clusters.join()}`)).size;

/** In the order of each group's first member. What is alike only within one cluster stays apart. */
export function groupAlike<Item>(
  items: readonly Item[],
  findingOf: (item: Item) => Finding,
  keyOf: (item: Item) => string,
): [Item, ...Item[]][] {
  return [...groupById(items, keyOf).values()].flatMap((group) =>
    group.length === 1 || countClusters(group.map(findingOf)) > 1 ? [group] : group.map((item): [Item] => [item]),
  );
}

const isIn = ({ object, clusters }: Finding, namespace: string): boolean =>
  parseDisplayName(object)?.namespace === namespace || clusters.some((cluster) => cluster.startsWith(`${namespace}/`));

export function filterFindings(
  diagnosis: DiagnosisResults,
  findings: readonly Finding[],
  filter: Omit<FindingFilter, "state">,
): Finding[] {
  const { namespace, cluster, labelSelector } = filter;
  const isSelected = findingMatcher(diagnosis, labelSelector);
  return findings.filter(
    (finding) =>
      matches(finding, filter, "managementCluster", "rule", "severity") &&
      (namespace === undefined || isIn(finding, namespace)) &&
      (cluster === undefined || finding.clusters.includes(cluster)) &&
      isSelected(finding),
  );
}

const NAMED_CLUSTERS = 20;
/** A fault on each of 5,000 Machines offers a remedy on each. */
const MAX_OFFERS = 100;

/** The evidence of an interrupted move lists the target first, then the source. */
function moveOf({ rule, evidence, managementCluster: home }: Finding): FindingRow["move"] {
  if (rule !== moveInterrupted.id) return undefined;
  const [target, source] = new Set(evidence.map(({ managementCluster = home }) => managementCluster));
  return source && target ? { source, target } : undefined;
}

export const toRow = derived((finding: Finding): FindingRow => ({
  ...finding,
  clusters: finding.clusters.slice(0, NAMED_CLUSTERS).sort(compareNaturally),
  remedies: finding.remedies.slice(0, MAX_OFFERS),
  clusterCount: finding.clusters.length,
  move: moveOf(finding),
  showsInWorkload: isExplainable(finding) || undefined,
}));
