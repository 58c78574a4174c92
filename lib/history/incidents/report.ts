import { clusterKey, onlyClusterId } from "@/lib/api/cluster-id";
import type { ClusterId } from "@/lib/api/clusters";
import type { Report, ReportTotals } from "@/lib/api/incidents";
import { compareText } from "@/lib/api/words";
import { groupById } from "@/lib/kube/group-by";
import { derived } from "@/lib/kube/memoize";
import { days, hours, median, minutes, timestamp } from "@/lib/kube/time";
import { lifetimeOf, type EpisodeRow } from "./incident";
import { intersect, secondsIn, union, type Interval } from "./intervals";

const RECOVERY_BOUNDS = [minutes(15), hours(1), hours(4), days(1), Infinity];
const MOST_GROUPS = 50;
const WORST_CLUSTERS = 10;
/** The value of a label cannot be this. */
const NO_VALUE = "\0";

interface ReportInput {
  /** The period begins at midnight in UTC. */
  period: Interval;
  /** Those that were open at some time in the period, without advisories. */
  rows: readonly EpisodeRow[];
  /** For each management cluster of the report, when it was being read. */
  observed: ReadonlyMap<string, Interval[]>;
  groupBy?: string;
}

const keyOfPlace = derived(clusterKey);
const clusterOf = ({ place }: EpisodeRow): string => keyOfPlace(place);

/** Two findings that hold up one cluster at once count once. */
function timeStuck(rows: readonly EpisodeRow[], { period, observed }: ReportInput): Interval[] {
  const stuck = rows.filter(({ stuckAt, place }) => stuckAt !== undefined && place.name !== "");
  return [...groupById(stuck, clusterOf).values()].flatMap((own) => {
    const open = union(
      own.map(({ openedAt, stuckAt = 0, closed }) => ({
        from: Math.max(openedAt, stuckAt),
        to: closed?.at ?? period.to,
      })),
    );
    return intersect(open, observed.get(own[0].place.managementCluster) ?? []);
  });
}

type Recovery = number | "open" | "not measured";

/** For each incident, how long it took to recover. */
function recoveriesOf(rows: readonly EpisodeRow[], period: Interval): Recovery[] {
  return [...groupById(rows, ({ incidentId }) => incidentId).values()].map((episodes) => {
    const { closed } = lifetimeOf(episodes);
    const { beganAt } = episodes[0];
    if (!closed || closed.at > period.to) return "open";
    return closed.ending === "cleared" && beganAt !== undefined ? Math.max(0, closed.at - beganAt) : "not measured";
  });
}

function totalsOf(recoveries: readonly Recovery[], stuck: readonly Interval[]): ReportTotals {
  const middle = median(recoveries.filter((it) => typeof it === "number"));
  return {
    incidents: recoveries.length,
    stuckSeconds: secondsIn(stuck),
    medianRecoverySeconds: middle === undefined ? undefined : Math.round(middle / 1000),
  };
}

function recoveryOf(recoveries: readonly Recovery[]): Report["recovery"] {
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
  const { period, rows, groupBy } = given;
  const observed = new Map([...given.observed].map(([name, spans]) => [name, intersect(union(spans), [period])]));
  const input = { ...given, observed };
  const totalsBy = <Key>(
    some: readonly EpisodeRow[],
    idOf: (row: EpisodeRow) => string,
    keyOf: (row: EpisodeRow) => Key,
  ) =>
    [...groupById(some, idOf)]
      .sort(([a], [b]) => compareText(a, b))
      .map(([, group]) => ({ ...keyOf(group[0]), ...totalsOf(recoveriesOf(group, period), timeStuck(group, input)) }));
  const ofClusters = rows.filter(({ place }) => place.name !== "");
  const valueOf = ({ place: { labels = {} } }: EpisodeRow) =>
    groupBy && Object.hasOwn(labels, groupBy) ? labels[groupBy] : undefined;

  const stuck = timeStuck(rows, input);
  const recoveries = recoveriesOf(rows, period);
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
    ...totalsOf(recoveries, stuck),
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
      (row) => valueOf(row) ?? NO_VALUE,
      (row) => ({ value: valueOf(row) }),
    )
      .sort(longestStuckFirst)
      .slice(0, MOST_GROUPS),
    worstClusters: totalsBy(ofClusters, clusterOf, ({ place }) => onlyClusterId(place))
      .sort(longestStuckFirst)
      .slice(0, WORST_CLUSTERS),
    recovery: recoveryOf(recoveries),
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
