import type { Finding } from "@/lib/api/findings";
import { SEVERITIES } from "@/lib/api/vocabulary";
import { compareText, count, listNames } from "@/lib/api/words";
import { displayName, objectKey, type ObjectRef } from "@/lib/kube/identity";
import { timestamp } from "@/lib/kube/time";
import { ruleOf } from "@/lib/rules";
import type { Standing } from "./standing";

/** Alike Machines beyond these are only named. */
const CITED_MEMBERS = 3;
const MAX_EVIDENCE = 20;
export const MAX_SYMPTOMS = 50;

const distinct = <T>(items: readonly T[]): T[] => [
  ...new Map(items.map((item) => [JSON.stringify(item), item])).values(),
];

export const severityRank = ({ severity }: Pick<Finding, "severity">): number => SEVERITIES.indexOf(severity);

export const byUrgency = (a: Finding, b: Finding): number =>
  severityRank(a) - severityRank(b) || compareText(a.since, b.since) || compareText(a.id, b.id);

function closestCommonOwner(first: Standing, members: readonly Standing[]): ObjectRef {
  const isShared = (key: string) =>
    members.every(({ suspicion }) => suspicion.lineage.some((ref) => objectKey(ref) === key));
  return first.suspicion.lineage.find((ref) => isShared(objectKey(ref))) ?? first.suspicion.lineage[0];
}

/** The catch-all is left out: that no rule explains it is untrue of something listed under its cause. */
export function toSymptoms(standings: readonly Standing[]): Finding["symptoms"] {
  const told = standings.map(({ suspicion }) => suspicion).filter(({ rule }) => !ruleOf(rule)?.isCatchAll);
  const symptoms = told.map(({ rule, lineage, summary }) => ({
    rule,
    object: displayName(lineage[0]),
    summary: summary.one,
  }));
  return distinct(symptoms).slice(0, MAX_SYMPTOMS);
}

/** One finding from the standings that share its id. The worst and oldest of them words it. */
export function toFinding(standings: readonly [Standing, ...Standing[]], symptoms: readonly Standing[]): Finding {
  const detected = standings.filter(({ isUnrecovered }) => !isUnrecovered);
  const oldest = standings.reduce((found, standing) => (standing.since < found.since ? standing : found));
  const members = (detected.length > 0 ? detected : standings).toSorted(
    (a, b) =>
      severityRank(a.suspicion) - severityRank(b.suspicion) ||
      a.since - b.since ||
      compareText(a.suspicion.key, b.suspicion.key),
  );
  const [first = standings[0]] = members;
  const { id, rule, severity, managementCluster, summary, advice } = first.suspicion;
  const object = displayName(closestCommonOwner(first, members));
  // Members share a reason, but their messages may differ, and each different one should be read.
  const firstOfEach = [...groupById(members, ({ suspicion }) => suspicion.signature ?? "").values()].map(([it]) => it);
  const inOrder = [...new Set([...firstOfEach, ...members])];
  const names = [...new Set(inOrder.map(({ suspicion }) => suspicion.lineage[0].name))];
  const rest = names.slice(CITED_MEMBERS);
  const cited = inOrder.slice(0, CITED_MEMBERS).flatMap(({ suspicion }) => suspicion.evidence);
  return {
    id,
    rule,
    stale: members.some(({ stale }) => stale),
    severity,
    managementCluster,
    object,
    clusters: [],
    since: timestamp(oldest.since),
    ...(oldest.sinceIsLowerBound && { sinceIsLowerBound: true }),
    summary: names.length === 1 ? summary.one : summary.many.replace("{n}", String(names.length)),
    evidence: [
      ...distinct(cited.map((citation) => ({ ...citation, object: displayName(citation.object) }))).slice(
        0,
        MAX_EVIDENCE,
      ),
      ...(rest.length > 0
        ? [{ object, detail: `The same on ${count(rest.length, "more object")}: ${listNames(rest)}` }]
        : []),
    ],
    advice,
    remedies: distinct(
      members.flatMap(({ suspicion }) =>
        suspicion.remedies.map(({ remedy, object }) => ({ remedy, managementCluster, object: displayName(object) })),
      ),
    ),
    symptoms: toSymptoms(symptoms),
    ...(severity !== "info" && !first.suspicion.holdsUp && { nonBlocking: true }),
  };
}

/** The finding that they will open, in calmer words if nothing reports an error. It offers no remedy yet. */
export function toPending(standings: readonly [Standing, ...Standing[]], symptoms: readonly Standing[]): Finding {
  const finding = toFinding(standings, symptoms);
  const isWaiting = standings.every(({ suspicion }) => suspicion.waiting !== undefined);
  return {
    ...finding,
    summary: (isWaiting && standings[0].suspicion.waiting) || finding.summary,
    remedies: [],
    dueAt: timestamp(standings.reduce((soonest, { dueAt }) => Math.min(soonest, dueAt), Infinity)),
  };
}

/** Joins what several clusters found of one cause, such as a ClusterClass that they share. */
export function mergeFindings(parts: readonly [Finding, ...Finding[]]): Finding {
  const [first = parts[0]] = parts.toSorted(byUrgency);
  if (parts.length === 1) return first;
  const [dueAt] = parts.flatMap((part) => part.dueAt ?? []).sort();
  return {
    ...first,
    ...(dueAt && { dueAt }),
    stale: parts.some(({ stale }) => stale),
    evidence: distinct(parts.flatMap(({ evidence }) => evidence)).slice(0, MAX_EVIDENCE),
    remedies: distinct(parts.flatMap(({ remedies }) => remedies)),
    symptoms: parts.flatMap(({ symptoms }) => symptoms).slice(0, MAX_SYMPTOMS),
  };
}

export const withClusters = (finding: Finding, clusters: string[], symptoms: Finding["symptoms"]): Finding => ({
  ...finding,
  clusters: [...new Set(clusters)].sort(),
  symptoms: [...finding.symptoms, ...symptoms].slice(0, MAX_SYMPTOMS),
});

export function groupById<T>(items: readonly T[], idOf: (item: T) => string): Map<string, [T, ...T[]]> {
  const groups = new Map<string, [T, ...T[]]>();
  for (const item of items) {
    const group = groups.get(idOf(item));
    if (group) group.push(item);
    else groups.set(idOf(item), [item]);
  }
  return groups;
}
