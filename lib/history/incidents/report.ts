import { onlyClusterId } from "@/lib/api/cluster-id";
import type { ClusterId } from "@/lib/api/clusters";
import type { Report, ReportTotals } from "@/lib/api/incidents";
import { compareText } from "@/lib/api/words";
import type { EpisodePlace } from "@/lib/history/episode";
import { groupById } from "@/lib/kube/group-by";
import { days, hours, median, minutes, timestamp } from "@/lib/kube/time";
import { keyOfPlace, lifetimeOf, type EpisodeGroup } from "./incident";
import { intersect, lengthOf, secondsIn, union, type Interval } from "./intervals";

const RECOVERY_BOUNDS = [minutes(15), hours(1), hours(4), days(1), Infinity];
const MOST_GROUPS = 50;
const WORST_CLUSTERS = 10;
/** The value of a label cannot be this. */
const NO_VALUE = "\0";
/** This many spells of being stuck take a few milliseconds to merge, so other work waits no longer. */
const SPELLS_PER_STEP = 5000;

/** An incident that is no advisory, with its episodes that were open at some time in the period. */
export interface ReportedIncident {
  rule: string;
  /** Absent if nothing records the fault's start. */
  beganAt?: number;
  stuckAt?: number;
  episodes: readonly EpisodeGroup[];
}

interface ReportInput {
  /** The period begins at midnight in UTC. */
  period: Interval;
  /** For each management cluster of the report, when it was being read. */
  observed: ReadonlyMap<string, Interval[]>;
  groupBy?: string;
}

type Recovery = number | "open" | "not measured";

/** A time in which an incident held up one cluster. `value` is that of the label to group by. */
interface Spell extends Interval {
  rule: string;
  value: string;
}

/** The sums of the fleet, a rule, a label's value or a cluster. */
class Tally {
  /** For each incident, how long it took to recover. */
  readonly recoveries: Recovery[] = [];
  stuck = 0;

  get counts(): ReportTotals {
    return { incidents: this.recoveries.length, stuckSeconds: Math.round(this.stuck / 1000) };
  }

  get totals(): ReportTotals {
    const middle = median(this.recoveries.filter((it) => typeof it === "number"));
    return { ...this.counts, medianRecoverySeconds: middle === undefined ? undefined : Math.round(middle / 1000) };
  }
}

class ClusterTally extends Tally {
  readonly spells: Spell[] = [];

  constructor(readonly id: ClusterId) {
    super();
  }
}

function entryOf<Key, Value>(map: Map<Key, Value>, key: Key, create: () => Value): Value {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = create()));
  return value;
}

const tallyOf = (tallies: Map<string, Tally>, key: string): Tally => entryOf(tallies, key, () => new Tally());

/** Those that are equal stay in the order of their keys. */
const ranked = <Kind extends Tally>(tallies: Map<string, Kind>, order: (a: ReportTotals, b: ReportTotals) => number) =>
  [...tallies].sort(([aKey, a], [bKey, b]) => order(a.counts, b.counts) || compareText(aKey, bKey));

const mostIncidentsFirst = (a: ReportTotals, b: ReportTotals) => b.incidents - a.incidents;
const longestStuckFirst = (a: ReportTotals, b: ReportTotals) =>
  b.stuckSeconds - a.stuckSeconds || mostIncidentsFirst(a, b);

function recoveryOf({ recoveries }: Tally): Report["recovery"] {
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

/** Sums a report in short steps, so that its caller can let other work run between them. */
export class ReportSum {
  private readonly period: Interval;
  private readonly groupBy?: string;
  private readonly observed: Map<string, Interval[]>;
  private readonly days: (Interval & { stuck: number })[];
  private readonly fleet = new Tally();
  private readonly rules = new Map<string, Tally>();
  private readonly groups = new Map<string, Tally>();
  private readonly clusters = new Map<string, ClusterTally>();

  constructor({ period, observed, groupBy }: ReportInput) {
    this.period = period;
    this.groupBy = groupBy;
    this.observed = new Map([...observed].map(([name, spans]) => [name, intersect(union(spans), [period])]));
    this.days = Array.from({ length: Math.ceil((period.to - period.from) / days(1)) }, (_, index) => ({
      from: period.from + days(index),
      to: Math.min(period.from + days(index + 1), period.to),
      stuck: 0,
    }));
  }

  /** An incident counts once in each tally, with the episodes that belong there. */
  add({ rule, beganAt, stuckAt, episodes }: ReportedIncident): void {
    const shares = new Map<Tally, EpisodeGroup[]>();
    const share = (tally: Tally, group: EpisodeGroup) => {
      const own = entryOf(shares, tally, () => []);
      if (own.at(-1) !== group) own.push(group);
    };
    for (const group of episodes) {
      share(this.fleet, group);
      share(tallyOf(this.rules, rule), group);
      const to = group.closed?.at ?? this.period.to;
      for (const place of group.places) {
        if (place.name === "") continue;
        const cluster = entryOf(this.clusters, keyOfPlace(place), () => new ClusterTally(onlyClusterId(place)));
        const value = this.valueOf(place);
        share(cluster, group);
        share(tallyOf(this.groups, value), group);
        if (stuckAt !== undefined) cluster.spells.push({ from: Math.max(group.openedAt, stuckAt), to, rule, value });
      }
    }
    for (const [tally, own] of shares) tally.recoveries.push(this.recoveryFrom(beganAt, own));
  }

  /** Call it once, after the last incident. It yields between its steps. */
  *finish(): Generator<void, Omit<Report, "certificates">> {
    let merged = 0;
    for (const cluster of this.clusters.values()) {
      this.addTimeStuck(cluster);
      merged += cluster.spells.length;
      if (merged < SPELLS_PER_STEP) continue;
      merged = 0;
      yield;
    }
    const rules = ranked(this.rules, mostIncidentsFirst).map(([rule, { totals }]) => ({ rule, ...totals }));
    yield;
    const groups = (this.groupBy ? ranked(this.groups, longestStuckFirst) : [])
      .slice(0, MOST_GROUPS)
      .map(([value, { totals }]) => ({ value: value === NO_VALUE ? undefined : value, ...totals }));
    yield;

    const { period, observed } = this;
    const allObserved = [...observed.values()].reduce(intersect, [period]);
    const notObserved = (within: Interval, spans = allObserved) =>
      secondsIn([within]) - secondsIn(intersect(spans, [within]));
    return {
      since: timestamp(period.from),
      until: timestamp(period.to),
      ...this.fleet.totals,
      notObservedSeconds: notObserved(period),
      days: this.days.map((day) => ({
        date: timestamp(day.from).slice(0, 10),
        seconds: secondsIn([day]),
        stuckSeconds: Math.round(day.stuck / 1000),
        notObservedSeconds: notObserved(day),
      })),
      managementClusters: [...observed].map(([name, spans]) => ({
        name,
        notObservedSeconds: notObserved(period, spans),
      })),
      rules,
      groups,
      worstClusters: ranked(this.clusters, longestStuckFirst)
        .slice(0, WORST_CLUSTERS)
        .map(([, { id, totals }]) => ({ ...id, ...totals })),
      recovery: recoveryOf(this.fleet),
    };
  }

  private valueOf({ labels = {} }: EpisodePlace): string {
    return (this.groupBy && Object.hasOwn(labels, this.groupBy) ? labels[this.groupBy] : undefined) ?? NO_VALUE;
  }

  private recoveryFrom(beganAt: number | undefined, episodes: readonly EpisodeGroup[]): Recovery {
    const { closed } = lifetimeOf(episodes);
    if (!closed || closed.at > this.period.to) return "open";
    return closed.ending === "cleared" && beganAt !== undefined ? Math.max(0, closed.at - beganAt) : "not measured";
  }

  /** Two findings that hold up one cluster at once count once. */
  private addTimeStuck(cluster: ClusterTally): void {
    const observed = this.observed.get(cluster.id.managementCluster) ?? [];
    const timeIn = (spells: readonly Spell[]) => intersect(union(spells), observed);
    const stuck = timeIn(cluster.spells);
    cluster.stuck = lengthOf(stuck);
    this.fleet.stuck += cluster.stuck;
    for (const day of this.days) day.stuck += lengthOf(intersect([day], stuck));
    for (const [rule, spells] of groupById(cluster.spells, (it) => it.rule))
      tallyOf(this.rules, rule).stuck += lengthOf(timeIn(spells));
    for (const [value, spells] of groupById(cluster.spells, (it) => it.value))
      tallyOf(this.groups, value).stuck += lengthOf(timeIn(spells));
  }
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
