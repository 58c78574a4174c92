// When an upgrade will end, from the pace that each of its groups has shown.
import { formatDuration } from "@/lib/api/duration";
import type { Estimate } from "@/lib/api/rollouts";
import { count } from "@/lib/api/words";
import type { ClusterRollout, GroupRollout, Hold } from "@/lib/capi/analysis/rollout-model";
import { earliest, latest, median, seconds, timestamp } from "@/lib/kube/time";
import { groupName, paceSamples, type UpgradeRecord } from "./record";

/** Where a group's pace comes from, the best first, and by what factors the truth may lie below and above it. */
const SOURCES = {
  own: { words: "as measured in this upgrade", below: 0.85, above: 1.25 },
  past: { words: "as in this cluster's last upgrade", below: 0.75, above: 1.5 },
  class: { words: "as in other clusters of its class", below: 0.6, above: 1.75 },
  sibling: { words: "going by its Machines' start-up and this upgrade's other groups", below: 0.7, above: 2 },
  startup: { words: "going by its Machines' start-up alone, without a drain", below: 0.8, above: 2.5 },
};

export interface PastPaces {
  ofGroup: (object: string) => number | undefined;
  ofClass: (classKey: string) => number[];
}

interface Pace {
  source: keyof typeof SOURCES;
  expected: number;
  low: number;
  high: number;
}

type Bound = "expected" | "low" | "high";

/** What a replacement took beyond the start of the new Machine, in the groups that this upgrade has reached. */
function overheadIn({ groups }: UpgradeRecord, facts: ClusterRollout): number | undefined {
  const overheads = facts.groups.flatMap((group) => {
    const known = groups.find(({ object }) => object === group.object);
    const pace = known?.pace ?? (known?.startedAt === undefined ? undefined : median(paceSamples(group, known)));
    const startup = median(group.startups);
    return pace !== undefined && startup !== undefined ? Math.max(0, pace - startup) : [];
  });
  return median(overheads);
}

function paceOf(group: GroupRollout, own: number[], past: PastPaces, overhead?: number): Pace | undefined {
  const samplesFrom: Record<Pace["source"], () => number[]> = {
    own: () => own,
    past: () => [past.ofGroup(group.object) ?? []].flat(),
    class: () => (group.classKey ? past.ofClass(group.classKey) : []),
    sibling: () => (overhead === undefined ? [] : group.startups.map((startup) => startup + overhead)),
    startup: () => group.startups,
  };
  for (const source of Object.keys(SOURCES) as Pace["source"][]) {
    const samples = samplesFrom[source]().toSorted((a, b) => a - b);
    const expected = median(samples);
    if (expected === undefined) continue;
    const quartile = (which: number) => samples[Math.round(((samples.length - 1) * which) / 4)] ?? expected;
    const { below, above } = SOURCES[source];
    return {
      source,
      expected,
      low: Math.min(quartile(1), expected * below),
      high: Math.max(quartile(3), expected * above),
    };
  }
  return undefined;
}

interface Remaining {
  group: GroupRollout;
  /** When the group's present rollout began. Absent if it is in none. */
  rollingSince?: number;
  pace: Pace;
}

/** When a group is through, if the work that it has not begun may begin at `from`. */
function endOfGroup({ group, rollingSince, pace }: Remaining, bound: Bound, from: number, now: number): number {
  const { desired, parallel, begun, rollsAhead, minReady } = group;
  const cycle = pace[bound] + minReady;
  const waves = Math.max(1, Math.ceil(desired / parallel));
  if (rollingSince === undefined) return from + rollsAhead * waves * cycle;

  // Each of the replacements that run at once is a lane. One that is overdue is taken to end now.
  const lanes = (desired === 0 ? [rollingSince] : begun.slice(0, desired).slice(-parallel)).map((start) =>
    Math.max(now, start + cycle),
  );
  while (lanes.length < parallel) lanes.unshift(now);
  const left = Math.max(0, desired - begun.length);
  const ends = lanes.map((free, lane) => free + Math.ceil((left - lane) / parallel) * cycle);
  return Math.max(rollsAhead > 0 ? from : now, ...ends) + rollsAhead * waves * cycle;
}

/** The control plane goes first. A topology then upgrades as many worker groups at once as its concurrency allows. */
function endOfAll(remaining: readonly Remaining[], concurrency: number, bound: Bound, now: number): number {
  const controlPlane = remaining.find(({ group }) => group.type === "control-plane");
  const from = controlPlane ? endOfGroup(controlPlane, bound, now, now) : now;
  const workers = remaining.filter((it) => it !== controlPlane);
  const lanes = Array<number>(Math.min(concurrency, workers.length)).fill(from);
  for (const worker of workers.toSorted(
    (a, b) => Number(a.rollingSince === undefined) - Number(b.rollingSince === undefined),
  )) {
    lanes.sort((a, b) => a - b);
    const [free = from] = lanes;
    // Preflight checks keep a group that has its version from creating Machines until the control plane is through.
    lanes[0] = Math.max(free, endOfGroup(worker, bound, free, worker.group.begun.length > 0 ? now : from));
  }
  return Math.max(from, ...lanes);
}

/** Controllers take their turns some seconds apart, which would make every short step look late. */
const SLACK = seconds(30);

/**
 * When each group whose turn it is will have taken longer for its step than the estimate allows. A finding opens only
 * after its rule's patience, and long before that the pace has stopped saying anything.
 */
function deadlinesOf(remaining: readonly Remaining[], record: UpgradeRecord, now: number) {
  const [first] = remaining;
  const isWaitingForControlPlane = ({ group }: Remaining) =>
    first?.group.type === "control-plane" && group.begun.length === 0;
  const rolling = remaining.filter(
    (it) => it.rollingSince !== undefined && (it === first || !isWaitingForControlPlane(it)),
  );
  const turnAt = latest([record.startedAt, ...record.groups.map(({ endedAt }) => endedAt)]) ?? now;
  return (rolling.length > 0 ? rolling : remaining.slice(0, 1)).map(({ group, pace, rollingSince }) => {
    const stepAt = (rollingSince === undefined ? undefined : group.begun.at(-1)) ?? Math.max(turnAt, rollingSince ?? 0);
    return { group, at: stepAt + group.minReady + pace.high + SLACK };
  });
}

const GROUPS_IN_BASIS = 3;

function basisOf(remaining: readonly Remaining[]): string {
  const sentences = remaining.slice(0, GROUPS_IN_BASIS).map(({ group, pace }) => {
    const parts = [
      `${groupName(group).replace(/^the /, "The ")} takes ${formatDuration(pace.expected)}${group.desired > 0 ? " per Machine" : ""}`,
      group.minReady > 0 && `plus ${formatDuration(group.minReady)} of minReadySeconds`,
      group.parallel > 1 && `${group.parallel} at a time`,
      SOURCES[pace.source].words,
    ];
    return `${parts.filter(Boolean).join(", ")}.`;
  });
  const more = remaining.length - GROUPS_IN_BASIS;
  return [...sentences, ...(more > 0 ? [`The estimate covers ${count(more, "more group")} too.`] : [])].join(" ");
}

const HOLDS: Record<Hold, string> = {
  "cluster-paused": "is paused",
  "group-paused": "is paused",
  "topology-paused": "is paused",
  deferred: "is deferred",
  "on-delete": "waits for its old Machines to be deleted",
};

/** An estimate, or why there is none. Call it only for an upgrade that is neither stalled nor over. */
export function estimateEnd(
  record: UpgradeRecord,
  facts: ClusterRollout,
  past: PastPaces,
  now: number,
): Estimate | string {
  const remaining: Remaining[] = [];
  const overhead = overheadIn(record, facts);
  for (const { object, startedAt, endedAt, hasStalled, pace: ofLastStep } of record.groups) {
    const group = facts.groups.find((it) => it.object === object);
    if (!group || endedAt !== undefined) continue;
    if (group.hold) return `${groupName(group)} ${HOLDS[group.hold]}`;
    const isInRollout = group.isRolling || group.rollsAhead === 0;
    const own = isInRollout || startedAt !== undefined ? paceSamples(group, { hasStalled }) : [];
    const pace = paceOf(group, [...own, ofLastStep ?? []].flat(), past, overhead);
    if (!pace) return `nothing has been measured for ${groupName(group)}`;
    remaining.push({ group, pace, rollingSince: isInRollout ? (startedAt ?? now) : undefined });
  }
  const deadlines = deadlinesOf(remaining, record, now);
  const overdue = deadlines.find(({ at }) => at < now);
  if (overdue) return `${groupName(overdue.group)} is taking longer than was measured`;
  const endBy = (bound: Bound) => timestamp(endOfAll(remaining, facts.topology?.concurrency ?? Infinity, bound, now));
  return {
    expectedAt: endBy("expected"),
    earliestAt: endBy("low"),
    latestAt: endBy("high"),
    overdueAt: timestamp(earliest(deadlines.map(({ at }) => at)) ?? now),
    basis: basisOf(remaining),
  };
}
