import type { Finding } from "@/lib/api/findings";
import { SEVERITIES } from "@/lib/api/vocabulary";
import { compareText, count, listNames } from "@/lib/api/words";
import { groupById } from "@/lib/kube/group-by";
import { displayName, objectKey, type ObjectRef } from "@/lib/kube/identity";
import { latest, timestamp } from "@/lib/kube/time";
import { ruleOf } from "@/lib/rules";
import { isCleared, type FaultState } from "./fault-state";
import { closesAt } from "./recurrence";

/** Of the Machines that share a finding, this many have their evidence shown. The rest are only named. */
const CITED_MEMBERS = 3;
const MAX_EVIDENCE = 20;
export const MAX_SYMPTOMS = 50;

const distinct = <T>(items: readonly T[]): T[] => [
  ...new Map(items.map((item) => [JSON.stringify(item), item])).values(),
];

export const severityRank = ({ severity }: Pick<Finding, "severity">): number => SEVERITIES.indexOf(severity);

export const byUrgency = (a: Finding, b: Finding): number =>
  severityRank(a) - severityRank(b) || compareText(a.since, b.since) || compareText(a.id, b.id);

function closestCommonOwner(first: FaultState, members: readonly FaultState[]): ObjectRef {
  const isShared = (key: string) =>
    members.every(({ fault }) => fault.ownerChain.some((ref) => objectKey(ref) === key));
  return first.fault.ownerChain.find((ref) => isShared(objectKey(ref))) ?? first.fault.ownerChain[0];
}

/** The catch-all rule says that nothing explains a fault, which is untrue of a symptom, so it is left out. */
export function toSymptoms(states: readonly FaultState[]): Finding["symptoms"] {
  const told = states.map(({ fault }) => fault).filter(({ rule }) => !ruleOf(rule)?.isCatchAll);
  const symptoms = told.map(({ rule, ownerChain, summary }) => ({
    rule,
    object: displayName(ownerChain[0]),
    summary: summary.one,
  }));
  return distinct(symptoms).slice(0, MAX_SYMPTOMS);
}

/** Whether the fault comes and goes, and what its finding waits for while it is away. */
function recurrenceIn(states: readonly FaultState[], resolveAfter: number): Partial<Finding> {
  const returns = states.reduce((most, { recurrence }) => Math.max(most, recurrence?.returns ?? 0), 0);
  const lastOf = (timeOf: (state: FaultState) => number | undefined) => timestamp(latest(states.map(timeOf)) ?? 0);
  const isAway = states.every(({ undetectedAt }) => undetectedAt !== undefined);
  return {
    ...(returns > 0 && { returns }),
    ...(isAway && { lastSeenAt: lastOf(({ undetectedAt }) => undetectedAt) }),
    ...(states.every(isCleared) && {
      clearedAt: lastOf(({ clearedAt }) => clearedAt),
      closesAt: lastOf((state) => closesAt(state, resolveAfter)),
    }),
  };
}

/** Builds one finding from the faults that share its id. The worst and oldest of them supplies the wording. */
export function toFinding(
  states: readonly [FaultState, ...FaultState[]],
  symptoms: readonly FaultState[],
  resolveAfter: number,
): Finding {
  const detected = states.filter(({ undetectedAt }) => undetectedAt === undefined);
  // A start that is known says more than a bound.
  const [oldest = states[0]] = states.toSorted(
    (a, b) => Number(a.sinceIsLowerBound ?? false) - Number(b.sinceIsLowerBound ?? false) || a.since - b.since,
  );
  const members = (detected.length > 0 ? detected : states).toSorted(
    (a, b) =>
      severityRank(a.fault) - severityRank(b.fault) || a.since - b.since || compareText(a.fault.key, b.fault.key),
  );
  const [first = states[0]] = members;
  const { id, rule, severity, impact, managementCluster, summary, advice, runbook } = first.fault;
  const object = displayName(closestCommonOwner(first, members));
  // Members share a reason, but their messages may differ, and each different one should be read.
  const firstOfEach = [...groupById(members, ({ fault }) => fault.signature ?? "").values()].map(([it]) => it);
  const inOrder = [...new Set([...firstOfEach, ...members])];
  const names = [...new Set(inOrder.map(({ fault }) => fault.ownerChain[0].name))];
  const rest = names.slice(CITED_MEMBERS);
  const cited = inOrder.slice(0, CITED_MEMBERS).flatMap(({ fault }) => fault.evidence);
  const commands = inOrder.slice(0, CITED_MEMBERS).flatMap(({ fault }) => fault.commands ?? []);
  return {
    id,
    rule,
    stale: members.some(({ stale }) => stale),
    severity,
    ...(impact && { impact }),
    managementCluster,
    object,
    clusters: [],
    since: timestamp(oldest.since),
    ...(oldest.sinceIsLowerBound && { sinceIsLowerBound: true }),
    ...recurrenceIn(states, resolveAfter),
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
    ...(runbook && { runbook }),
    ...(commands.length > 0 && { commands }),
    // `withOffers` adds them, once it has asked the guards.
    remedies: [],
    symptoms: toSymptoms(symptoms),
    ...(severity !== "info" && !first.fault.isBlocking && { nonBlocking: true }),
  };
}

/** The finding that these pending faults will open. A plain wait is worded calmly. */
export function toPending(states: readonly [FaultState, ...FaultState[]], symptoms: readonly FaultState[]): Finding {
  const finding = toFinding(states, symptoms, 0);
  const isWaiting = states.every(({ fault }) => fault.waiting !== undefined);
  return {
    ...finding,
    summary: (isWaiting && states[0].fault.waiting) || finding.summary,
    commands: undefined,
    dueAt: timestamp(states.reduce((soonest, { dueAt }) => Math.min(soonest, dueAt), Infinity)),
  };
}

/** Joins what several clusters found of one cause, such as a ClusterClass that they share. */
export function mergeFindings(parts: readonly [Finding, ...Finding[]]): Finding {
  if (parts.length === 1) return parts[0];
  // A cluster that is held up by it just now supplies the wording. Among those that have recovered, the last one does.
  const rank = ({ clearedAt, nonBlocking }: Finding) => [clearedAt, nonBlocking].filter(Boolean).length;
  const isAway = ({ lastSeenAt }: Finding) => Number(lastSeenAt !== undefined);
  const [first = parts[0], ...others] = parts.toSorted(
    (a, b) =>
      rank(a) - rank(b) ||
      compareText(b.closesAt ?? "", a.closesAt ?? "") ||
      severityRank(a) - severityRank(b) ||
      isAway(a) - isAway(b) ||
      byUrgency(a, b),
  );
  const [dueAt] = parts.flatMap((part) => part.dueAt ?? []).sort();
  return {
    ...first,
    ...(!first.sinceIsLowerBound && { since: parts.flatMap((it) => (it.sinceIsLowerBound ? [] : it.since)).sort()[0] }),
    ...(dueAt && { dueAt }),
    stale: parts.some(({ stale }) => stale),
    evidence: distinct([first, ...others].flatMap(({ evidence }) => evidence)).slice(0, MAX_EVIDENCE),
    remedies: distinct(parts.flatMap(({ remedies }) => remedies)),
    symptoms: parts.flatMap(({ symptoms }) => symptoms).slice(0, MAX_SYMPTOMS),
  };
}

export const withClusters = (finding: Finding, clusters: string[], symptoms: Finding["symptoms"]): Finding => ({
  ...finding,
  clusters: [...new Set(clusters)].sort(),
  symptoms: [...finding.symptoms, ...symptoms].slice(0, MAX_SYMPTOMS),
});
