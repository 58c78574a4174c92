import { isDeepStrictEqual } from "node:util";
import type { ClusterId, ClusterSummary } from "@/lib/api/clusters";
import type { Finding } from "@/lib/api/findings";
import type { Rollout } from "@/lib/api/rollouts";
import { compareText } from "@/lib/api/words";
import { CacheReader, type OnRead } from "@/lib/capi/cache/cache-reader";
import { clusterOfIndexKey, indexKey, type ObjectCache } from "@/lib/capi/cache/object-cache";
import { visibilityOf } from "@/lib/capi/cache/visibility";
import type { Cluster } from "@/lib/capi/model/cluster";
import { readCluster } from "@/lib/capi/model/read-cluster";
import { CLUSTER } from "@/lib/capi/names";
import type { RuleScope } from "@/lib/rules/rule";
import { factsOf } from "./cluster-facts";
import { ClusterList } from "./cluster-list";
import { summarize } from "./cluster-state";
import { Dependencies } from "./dependencies";
import { evaluate, type Memory } from "./evaluation";
import type { Fault } from "./fault";
import { FindingList, listedFor } from "./finding-list";
import { joinGroups } from "./join-groups";
import { memoryOf, type RestoredState, type UnitMemory } from "./memory";
import { unrecovered } from "./recovery";
import type { DiagnosisResults } from "./results";
import { byAttention, evaluateRollouts } from "./rollout-state";
import { runRules, type Settings } from "./run-rules";
import { concerns, placeIn, unitKey, type Unit } from "./unit";
import { Watching } from "./watching";

export interface DiagnosisSettings extends Settings {
  /** A dump's clock, which stands still. */
  clockOf?(managementCluster: string): number | undefined;
  /** No controller runs on a dump or the demo, so a deleted Machine gets no successor that could show a recovery. */
  isInMemory?(managementCluster: string): boolean | undefined;
}

/** Changes within this many milliseconds are diagnosed together. */
export const BATCH = 25;

const WIDER_SCOPES = ["management", "namespace", "fleet"] as const;

/**
 * The fleet's diagnosis, kept current. Rules run again only for units that read something that has changed. A unit is
 * evaluated again only then, or when one of its faults falls due.
 */
export class Diagnosis implements DiagnosisResults {
  private readonly caches: Map<string, ObjectCache>;
  private readonly units = new Map<string, Unit>();
  /** The clusters in each wider unit, by that unit's key. */
  private readonly members = new Map<string, Set<Unit>>();
  private readonly dependencies = new Dependencies<Unit>();
  /** Run in this order: clusters decide which wider units exist, and are evaluated under those units' faults. */
  private readonly toDetect = { cluster: new Set<Unit>(), wider: new Set<Unit>() };
  private readonly toEvaluate = { wider: new Set<Unit>(), cluster: new Set<Unit>() };
  private readonly diagnosed = new Set<string>();
  /** Only the clusters that have any, so that listing them never walks the fleet. */
  private readonly rolling = new Map<Unit, Rollout[]>();
  private listedRollouts?: Rollout[];
  private readonly findingList = new FindingList();
  private readonly pendingList = new FindingList(({ pending }) => pending);
  private listedPending?: { from: Finding[][]; list: Finding[] };
  private readonly watching = new Watching((name) => this.restored?.watchedAt(name));
  private readonly clusterList = new ClusterList();
  /** No evaluation changes by time alone before this. */
  wakeAt = Infinity;
  /** Set it before the first run. */
  restored?: RestoredState;
  /** Called with the key of each unit that has been evaluated again, or is gone. */
  onEvaluated?: (unit: string, managementCluster: string) => void;

  constructor(
    private readonly fleet: readonly ObjectCache[],
    private readonly settings: DiagnosisSettings,
  ) {
    this.caches = new Map(fleet.map((cache) => [cache.name, cache]));
    for (const { name } of fleet) this.invalidate(name, [indexKey.syncStatus]);
  }

  /** Takes the index keys that a write to the cache returned, and queues the units that read them. */
  invalidate(managementCluster: string, indexKeys: readonly string[]): void {
    const cache = this.caches.get(managementCluster);
    if (!cache || cache.syncStatus.state === "connecting") return;
    for (const key of indexKeys) {
      for (const unit of this.dependencies.readersOf(managementCluster, key)) this.queue(this.toDetect, unit);
      const cluster = clusterOfIndexKey(key);
      if (cluster) this.add("cluster", { managementCluster, ...cluster });
    }
    if (!indexKeys.includes(indexKey.syncStatus)) return;
    this.add("management", { managementCluster, namespace: "", name: "" });
    for (const { metadata } of cache.byIndex(indexKey.kind(CLUSTER))) {
      this.add("cluster", { managementCluster, namespace: metadata.namespace ?? "", name: metadata.name });
    }
  }

  get isSettled(): boolean {
    return [this.toDetect, this.toEvaluate].every(({ cluster, wider }) => cluster.size + wider.size === 0);
  }

  /** Whether a management cluster has been read, and diagnosed in full at least once. */
  hasDiagnosed(managementCluster: string): boolean {
    return this.diagnosed.has(managementCluster);
  }

  /** The time by which a management cluster's objects are judged: a dump's own, or else its API server's. */
  timeIn(managementCluster: string, wallClock: number): number {
    const skew = this.caches.get(managementCluster)?.syncStatus.clockSkew ?? 0;
    return this.settings.clockOf?.(managementCluster) ?? wallClock + skew;
  }

  /** Works until it is settled, or until `shouldPause` asks it to let other work run. */
  run(now: number, shouldPause: () => boolean = () => false): void {
    if (now >= this.wakeAt) this.wake(now);
    const phases: [Set<Unit>, (unit: Unit) => void][] = [
      [this.toDetect.cluster, (unit) => this.detect(unit)],
      [this.toDetect.wider, (unit) => this.detect(unit)],
      [this.toEvaluate.wider, (unit) => this.evaluate(unit, now)],
      [this.toEvaluate.cluster, (unit) => this.evaluate(unit, now)],
    ];
    for (const [queue, work] of phases) {
      for (const unit of queue) {
        queue.delete(unit);
        work(unit);
        if (shouldPause() && !this.isSettled) return;
      }
    }
    for (const { name, syncStatus } of this.fleet) {
      if (syncStatus.state !== "connecting") this.diagnosed.add(name);
      this.watching.note(name, syncStatus);
    }
  }

  /** The same array until a finding changes. */
  findings(): Finding[] {
    return this.findingList.list();
  }

  /** Faults that are seen and not yet due, soonest first. The same array until one changes. */
  pending(): Finding[] {
    const from = [this.pendingList.list(), this.findings()];
    if (!this.listedPending?.from.every((list, index) => list === from[index])) {
      const open = new Set(this.findings().map(({ id }) => id));
      const list = this.pendingList.list().filter(({ id }) => !open.has(id));
      this.listedPending = { from, list: list.sort((a, b) => compareText(a.dueAt ?? "", b.dueAt ?? "")) };
    }
    return this.listedPending.list;
  }

  /** By the unit's key. */
  memoryOf(key: string): UnitMemory | undefined {
    const unit = this.units.get(key);
    return unit && memoryOf(unit);
  }

  /** Nothing while the management cluster is watched. Otherwise when it last was, or -Infinity. */
  unwatchedSince(managementCluster: string): number | undefined {
    const cache = this.caches.get(managementCluster);
    return cache && this.watching.unwatchedSince(managementCluster, cache.syncStatus);
  }

  /** By state and name, and the same array until a cluster's summary changes. */
  clusters(): ClusterSummary[] {
    return this.clusterList.list();
  }

  /** Stalled ones first, and the same array until one changes. */
  rollouts(): Rollout[] {
    return (this.listedRollouts ??= [...this.rolling.values()].flat().sort(byAttention));
  }

  cluster(id: ClusterId): Readonly<Unit> | undefined {
    return this.units.get(unitKey("cluster", id));
  }

  /** The unit of a management cluster's own rules. */
  management(managementCluster: string): Readonly<Unit> | undefined {
    return this.units.get(unitKey("management", { managementCluster, namespace: "", name: "" }));
  }

  /** The units in which a rule has detected something, due or not. */
  unitsDetecting(rule: string): Readonly<Unit>[] {
    return [...this.units.values()].filter(({ faults, unrecovered = [] }) =>
      [faults, unrecovered].some((list) => list.some((seen) => seen.rule === rule)),
    );
  }

  /** Nothing where the rule's own patience applies. */
  configuredPatience(rule: string, managementCluster: string): number | undefined {
    return this.settings.patienceOf?.(rule, managementCluster);
  }

  findingsOf(id: ClusterId): Finding[] {
    return listedFor(this.cluster(id)?.evaluation, this.findings());
  }

  pendingOf(id: ClusterId): Finding[] {
    return listedFor(this.cluster(id)?.evaluation?.pending, this.pending());
  }

  reader(managementCluster: string, onRead?: OnRead): CacheReader | undefined {
    const cache = this.caches.get(managementCluster);
    return cache && new CacheReader(cache, this.fleet, onRead);
  }

  private queue(queues: { cluster: Set<Unit>; wider: Set<Unit> }, unit: Unit): void {
    queues[unit.scope === "cluster" ? "cluster" : "wider"].add(unit);
  }

  private add(scope: RuleScope, place: ClusterId, again = false): void {
    const key = unitKey(scope, place);
    const known = this.units.get(key);
    if (known && !again) return;
    const unit = known ?? { ...placeIn(scope, place), scope, key, faults: [] };
    this.units.set(key, unit);
    this.queue(this.toDetect, unit);
  }

  private remove(unit: Unit): void {
    this.units.delete(unit.key);
    this.setRollouts(unit, []);
    for (const list of [this.findingList, this.pendingList]) list.replace(unit, unit.evaluation, undefined);
    this.onEvaluated?.(unit.key, unit.managementCluster);
    this.clusterList.replace(unit.summary, undefined);
    this.dependencies.forget(unit);
    for (const queue of Object.values(this.toEvaluate)) queue.delete(unit);
    for (const member of this.membersOf(unit)) this.toEvaluate.cluster.add(member);
  }

  private membersOf(unit: Unit): Unit[] {
    return [...(this.members.get(unit.key) ?? [])];
  }

  private setMembership(cluster: Unit, exists: boolean): void {
    for (const scope of WIDER_SCOPES) {
      const key = unitKey(scope, cluster);
      const members = this.members.get(key) ?? new Set<Unit>();
      if (members.has(cluster) === exists) continue;
      if (exists) members.add(cluster);
      else members.delete(cluster);
      if (members.size > 0) this.members.set(key, members);
      else this.members.delete(key);
      if (scope === "namespace" || (scope === "fleet" && (members.size > 1 || this.units.has(key))))
        this.add(scope, cluster, true);
    }
  }

  private detect(unit: Unit): void {
    const faults = this.dependencies.track(unit, (onRead) => this.runRulesOn(unit, onRead));
    if (unit.scope === "cluster") this.setMembership(unit, faults !== undefined);
    if (!faults) return this.remove(unit);
    const joined = joinGroups(faults, this.previousOf(unit)?.states ?? []);
    unit.faults = this.restored?.formerIds?.apply(joined) ?? joined;
    this.queue(this.toEvaluate, unit);
  }

  /** Gives nothing if the unit's subject is gone. */
  private runRulesOn(unit: Unit, onRead: OnRead): Fault[] | undefined {
    const read = ({ managementCluster, namespace, name }: Unit) => {
      const reader = this.reader(managementCluster, onRead);
      return reader && readCluster(reader, namespace, name);
    };
    if (unit.scope === "cluster") {
      const cluster = read(unit);
      unit.facts = cluster && factsOf(cluster);
      const faults = cluster && runRules("cluster", cluster, unit, this.settings);
      unit.unrecovered = cluster && faults && this.unrecoveredIn(cluster, unit, faults);
      return faults;
    }
    if (unit.scope === "fleet") {
      const namesakes = this.membersOf(unit).sort((a, b) => compareText(a.key, b.key));
      const [first, second] = namesakes;
      if (!first || !second) return undefined;
      const clusters = namesakes.flatMap((member) => read(member) ?? []);
      return runRules("fleet", clusters, first, this.settings);
    }
    const reader = this.reader(unit.managementCluster, onRead);
    if (unit.scope === "management") return reader && runRules("management", reader, unit, this.settings);
    return reader && this.members.has(unit.key)
      ? runRules("namespace", { reader, namespace: unit.namespace }, unit, this.settings)
      : undefined;
  }

  private previousOf(unit: Unit): Memory | undefined {
    return unit.evaluation ?? this.restored?.memoryOf(unit.key);
  }

  private unrecoveredIn(cluster: Cluster, unit: Unit, detected: readonly Fault[]): Fault[] {
    const { states = [], remembered = [] } = this.previousOf(unit) ?? {};
    if (states.length + remembered.length === 0 || this.settings.isInMemory?.(unit.managementCluster)) return [];
    const keys = new Set(detected.map(({ key }) => key));
    const undetected = [...states, ...remembered]
      .filter(({ undetectedAt, isUnrecovered }) => undetectedAt === undefined || isUnrecovered)
      .flatMap(({ fault }) => (keys.has(fault.key) ? [] : fault));
    return unrecovered(cluster, undetected, this.settings.rules);
  }

  private evaluate(unit: Unit, wallClock: number): void {
    const { evaluation: previous, facts } = unit;
    // Another cluster that shares a finding may have claimed a former id for it since this one's rules ran.
    unit.faults = this.restored?.formerIds?.apply(unit.faults) ?? unit.faults;
    const managementCluster = unit.managementCluster || (unit.faults[0]?.managementCluster ?? "");
    const now = this.timeIn(managementCluster, wallClock);
    const wider = facts
      ? WIDER_SCOPES.flatMap((scope) => this.units.get(unitKey(scope, unit))?.evaluation?.states ?? [])
      : [];
    const outer = wider.filter(({ fault }) => concerns(fault, unit));
    const unwatchedSince = this.unwatchedSince(managementCluster);
    const evaluation = evaluate(unit.faults, {
      now,
      unwatchedSince,
      previous: this.previousOf(unit),
      outer,
      unrecovered: unit.unrecovered ?? [],
      isUnreadable: (fault) => this.isUnreadable(fault),
    });
    const isClockFixed = this.settings.clockOf?.(managementCluster) !== undefined;
    const wakeAt = isClockFixed ? undefined : evaluation.wakeAt && wallClock + evaluation.wakeAt - now;
    unit.evaluation = { ...evaluation, wakeAt };
    this.wakeAt = Math.min(this.wakeAt, unit.evaluation.wakeAt ?? Infinity);
    for (const list of [this.findingList, this.pendingList]) list.replace(unit, previous, evaluation);
    this.onEvaluated?.(unit.key, unit.managementCluster);

    if (facts) {
      const { wasUnhealthy, recoveredAt } = (previous ? unit : this.restored?.memoryOf(unit.key)) ?? {};
      // If it recovers while Refloat is away, it was still unhealthy when Refloat last looked.
      const healthySince = wasUnhealthy ? Math.max(0, unwatchedSince ?? now) : recoveredAt;
      const summary = summarize(facts, evaluation, healthySince);
      unit.wasUnhealthy = summary.state === "unknown" ? wasUnhealthy : summary.state !== "healthy";
      unit.recoveredAt = unit.wasUnhealthy ? undefined : healthySince;
      this.setRollouts(unit, evaluateRollouts(facts.rollouts, summary, evaluation));
      if (isDeepStrictEqual(unit.summary, summary)) return;
      this.clusterList.replace(unit.summary, summary);
      unit.summary = summary;
    } else if (!isDeepStrictEqual(previous?.states ?? [], evaluation.states)) {
      for (const member of this.membersOf(unit)) this.toEvaluate.cluster.add(member);
    }
  }

  private setRollouts(cluster: Unit, rollouts: Rollout[]): void {
    if (isDeepStrictEqual(this.rolling.get(cluster) ?? [], rollouts)) return;
    if (rollouts.length > 0) this.rolling.set(cluster, rollouts);
    else this.rolling.delete(cluster);
    this.listedRollouts = undefined;
  }

  private isUnreadable({ managementCluster, ownerChain, evidence }: Fault): boolean {
    const cited = [{ object: ownerChain[0], managementCluster }, ...evidence];
    return cited.some(({ object, managementCluster: where = managementCluster }) => {
      const cache = this.caches.get(where);
      return cache !== undefined && visibilityOf(cache, object, object.namespace) === "unreadable";
    });
  }

  private wake(now: number): void {
    this.wakeAt = Infinity;
    for (const unit of this.units.values()) {
      const wakeAt = unit.evaluation?.wakeAt ?? Infinity;
      if (wakeAt <= now) this.queue(this.toEvaluate, unit);
      else this.wakeAt = Math.min(this.wakeAt, wakeAt);
    }
  }
}
