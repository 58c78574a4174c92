import { clusterKey, onlyClusterId } from "@/lib/api/cluster-id";
import type { ClusterId } from "@/lib/api/clusters";
import type { Report, ReportTotals } from "@/lib/api/incidents";
import { compareText } from "@/lib/api/words";
import { groupById } from "@/lib/kube/group-by";
import { days, hours, median, minutes, timestamp } from "@/lib/kube/time";
import { lifetimeOf, type EpisodeRow } from "./incident";
import { intersect, secondsIn, union, type Interval } from "./intervals";

const RECOVERY_BOUNDS = [minutes(15), hours(1), hours(4), days(1), Infinity];
const MOST_GROUPS = 50;
const WORST_CLUSTERS = 10;

interface ReportInput {
  /** The period begins at midnight in UTC. */
  period: Interval;
  rows: readonly EpisodeRow[];
  /** For each management cluster of the report, when it was being read. */
  observed: ReadonlyMap<string, Interval[]>;
  groupBy?: string;
}

/** Two findings that hold up one cluster at once count once. */
function timeStuck(rows: readonly EpisodeRow[], { period, observed }: ReportInput): Interval[] {
  const stuck = rows.filter(({ stuckAt, name }) => stuckAt !== undefined && name !== "");
  return [...groupById(stuck, clusterKey).values()].flatMap((own) => {
    const open = union(
      own.map(({ openedAt, stuckAt = 0, closed }) => ({
        from: Math.max(openedAt, stuckAt),
        to: closed?.at ?? period.to,
      })),
    );
    return intersect(intersect(open, [period]), observed.get(own[0].managementCluster) ?? []);
  });
}

/** For each incident, how long it took to recover. */
function recoveriesOf(rows: readonly EpisodeRow[], period: Interval): (number | "open" | "not measured")[] {
  return [...groupById(rows, ({ incidentId }) => incidentId).values()].map((episodes) => {
    const { closed } = lifetimeOf(episodes);
    const { beganAt } = episodes[0];
    if (!closed || closed.at > period.to) return "open";
    return closed.ending === "cleared" && beganAt !== undefined ? Math.max(0, closed.at - beganAt) : "not measured";
  });
}

function totalsOf(rows: readonly EpisodeRow[], input: ReportInput): ReportTotals {
  const recoveries = recoveriesOf(rows, input.period);
  const middle = median(recoveries.filter((it) => typeof it === "number"));
  return {
    incidents: recoveries.length,
    stuckSeconds: secondsIn(timeStuck(rows, input)),
    medianRecoverySeconds: middle === undefined ? undefined : Math.round(middle / 1000),
  };
}

function recoveryOf(rows: readonly EpisodeRow[], period: Interval): Report["recovery"] {
  const recoveries = recoveriesOf(rows, period);
  const buckets = recoveries.map((it) => (typeof it === "number" ? RECOVERY_BOUNDS.find((bound) => it < bound) : it));
  const countOf = (bucket: (typeof buckets)[number]) => buckets.filter((it) => it === bucket).length;
  return {
    buckets: RECOVERY_BOUNDS.map((bound) => ({
      underSeconds: bound === Infinity ? undefined : bound / 1000,
      incidents: countOf(bound),
    })),
    stillOpen: countOf("open"),
    notMeasured: countOf("not measured"),
  };
}

const longestStuckFirst = (a: ReportTotals, b: ReportTotals) =>
  b.stuckSeconds - a.stuckSeconds || b.incidents - a.incidents;

export function reportOf(given: ReportInput): Omit<Report, "certificates"> {
  const { period, groupBy } = given;
  const observed = new Map([...given.observed].map(([name, spans]) => [name, intersect(union(spans), [period])]));
  const input = { ...given, observed };
  const rows = given.rows.filter(
    ({ severity, openedAt, closed }) =>
      severity !== "info" && openedAt < period.to && (!closed || closed.at > period.from),
  );
  const totalsBy = <Key>(some: EpisodeRow[], idOf: (row: EpisodeRow) => string, keyOf: (row: EpisodeRow) => Key) =>
    [...groupById(some, idOf)]
      .sort(([a], [b]) => compareText(a, b))
      .map(([, group]) => ({ ...keyOf(group[0]), ...totalsOf(group, input) }));
  const ofClusters = rows.filter(({ name }) => name !== "");
  const valueOf = ({ labels = {} }: EpisodeRow) =>
    groupBy && Object.hasOwn(labels, groupBy) ? labels[groupBy] : undefined;

  const stuck = timeStuck(rows, input);
  const allObserved = [...observed.values()].reduce(intersect, [period]);
  const notObserved = (within: Interval, spans = allObserved) =>
    secondsIn([within]) - secondsIn(intersect(spans, [within]));
  const eachDay = Array.from({ length: Math.ceil((period.to - period.from) / days(1)) }, (_, index) => ({
    from: period.from + days(index),
    to: Math.min(period.from + days(index + 1), period.to),
  }));

  return {
    since: timestamp(period.from),
    until: timestamp(period.to),
    ...totalsOf(rows, input),
    notObservedSeconds: notObserved(period),
    days: eachDay.map((day) => ({
      date: timestamp(day.from).slice(0, 10),
      seconds: secondsIn([day]),
      stuckSeconds: secondsIn(intersect(stuck, [day])),
      notObservedSeconds: notObserved(day),
    })),
    managementClusters: [...observed].map(([name, spans]) => ({
      name,
      notObservedSeconds: notObserved(period, spans),
    })),
    rules: totalsBy(
      rows,
      ({ rule }) => rule,
      ({ rule }) => ({ rule }),
    ).sort((a, b) => b.incidents - a.incidents),
    groups: totalsBy(
      groupBy ? ofClusters : [],
      (row) => JSON.stringify([valueOf(row)]),
      (row) => ({ value: valueOf(row) }),
    )
      .sort(longestStuckFirst)
      .slice(0, MOST_GROUPS),
    worstClusters: totalsBy(ofClusters, clusterKey, onlyClusterId).sort(longestStuckFirst).slice(0, WORST_CLUSTERS),
    recovery: recoveryOf(rows, period),
  };
}

const BOUNDS_IN_DAYS = [0, 7, 30, 90, 180, Infinity];
const SOONEST = 5;

interface Expiry extends ClusterId {
  /** Absent if the cluster reports none, or cannot be read. */
  expiresAt?: number;
  /** By its management cluster's clock. */
  now: number;
}

export function certificatesByExpiry(clusters: readonly Expiry[]): Report["certificates"] {
  const known = clusters
    .flatMap(({ expiresAt, now, ...id }) => (expiresAt === undefined ? [] : { id, expiresAt, left: expiresAt - now }))
    .sort((a, b) => a.left - b.left);
  const bounds = known.map(({ left }) => BOUNDS_IN_DAYS.find((bound) => left <= days(bound)));
  return {
    buckets: BOUNDS_IN_DAYS.map((bound) => ({
      withinDays: bound === Infinity ? undefined : bound,
      clusters: bounds.filter((it) => it === bound).length,
    })),
    unknown: clusters.length - known.length,
    soonest: known.slice(0, SOONEST).map(({ id, expiresAt }) => ({ ...id, expiresAt: timestamp(expiresAt) })),
  };
}
