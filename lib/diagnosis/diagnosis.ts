import { isDeepStrictEqual } from "node:util";
import type { ClusterId, ClusterSummary } from "@/lib/api/clusters";
import type { Finding } from "@/lib/api/findings";
import type { Rollout } from "@/lib/api/rollouts";
import { CacheReader, type OnRead } from "@/lib/capi/cache/cache-reader";
import { clusterOfIndexKey, indexKey, type ObjectCache } from "@/lib/capi/cache/object-cache";
import { visibilityOf } from "@/lib/capi/cache/visibility";
import { readCluster } from "@/lib/capi/model/read-cluster";
import type { SyncStatus } from "@/lib/kube/sync-status";
import type { RuleScope } from "@/lib/rules/rule";
import { ClusterList } from "./cluster-list";
import { summarize } from "./cluster-state";
import { CommonCauses } from "./common-causes";
import { Dependencies } from "./dependencies";
import { detectIn } from "./detect-unit";
import { evaluate } from "./evaluation";
import type { Fault } from "./fault";
import type { Memory } from "./fault-state";
import { FindingList, listedFor } from "./finding-list";
import { Membership, WIDER_SCOPES } from "./membership";
import { memoryOf, type RestoredState, type UnitMemory } from "./memory";
import { withOffers } from "./offers";
import { memoryWithOverrides } from "./overrides";
import { PendingList } from "./pending-list";
import type { DiagnosisResults } from "./results";
import { RolloutList } from "./rollout-list";
import { evaluateRollouts } from "./rollout-state";
import type { DiagnosisSettings } from "./run-rules";
import { clusterOfUnitKey, concerns, hadTimestamp, placeIn, unitKey, type Unit } from "./unit";
import { Watching } from "./watching";

/** Changes within this many milliseconds are diagnosed together. */
export const BATCH = 25;

/**
 * The fleet's diagnosis, kept current. Rules run again only for units that read something that has changed. A unit is
 * evaluated again only then, or when one of its faults falls due.
 */
export class Diagnosis implements DiagnosisResults {
  private readonly caches: Map<string, ObjectCache>;
  private readonly units = new Map<string, Unit>();
  private readonly members = new Membership();
  private readonly dependencies = new Dependencies<Unit>();
  /** The units that the next round will detect in. Changes wait here, so that however many come, a round ends. */
  private readonly changed = new Set<Unit>();
  /** By management cluster, its sync status when the round began. Undefined between rounds. */
  private round?: Map<string, SyncStatus>;
  /** Run in this order: clusters decide which wider units exist, and are evaluated under those units' faults. */
  private readonly toDetect = { cluster: new Set<Unit>(), wider: new Set<Unit>() };
  private readonly toEvaluate = { wider: new Set<Unit>(), cluster: new Set<Unit>() };
  private readonly diagnosed = new Set<string>();
  private readonly commonCauses = new CommonCauses();
  private readonly findingList = new FindingList();
  private readonly pendingList = new PendingList();
  private readonly rolloutList = new RolloutList();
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
      for (const unit of this.dependencies.readersOf(managementCluster, key)) this.changed.add(unit);
      const cluster = clusterOfIndexKey(key);
      if (cluster) this.meet("cluster", { managementCluster, ...cluster });
    }
    if (!indexKeys.includes(indexKey.syncStatus)) return;
    this.meet("management", { managementCluster, namespace: "", name: "" });
    for (const cluster of cache.namedClusters()) this.meet("cluster", { managementCluster, ...cluster });
    for (const key of this.restored?.unitsIn?.(managementCluster) ?? []) {
      const cluster = clusterOfUnitKey(key);
      if (cluster) this.meet("cluster", cluster);
    }
  }

  /** Whether every change has been diagnosed. On a busy fleet that may never be so. */
  get isSettled(): boolean {
    return this.isConsistent && this.changed.size === 0;
  }

  /** Whether it is between two rounds. During one, it lacks findings that still exist. */
  get isConsistent(): boolean {
    return this.round === undefined;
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

  /** Diagnoses the changes that have come so far, in one round. If `shouldPause` cuts that short, the next call goes on. */
  run(now: number, shouldPause: () => boolean = () => false): void {
    const round = this.round ?? this.beginRound(now);
    const phases: [Set<Unit>, (unit: Unit) => void][] = [
      [this.toDetect.cluster, (unit) => this.detect(unit, now)],
      [this.toDetect.wider, (unit) => this.detect(unit, now)],
      [this.toEvaluate.wider, (unit) => this.evaluate(unit, now)],
      [this.toEvaluate.cluster, (unit) => this.evaluate(unit, now)],
    ];
    while (phases.some(([queue]) => queue.size > 0)) {
      for (const [queue, work] of phases) {
        for (const unit of queue) {
          queue.delete(unit);
          work(unit);
          if (shouldPause()) return;
        }
      }
    }
    for (const [name, syncStatus] of round) {
      if (syncStatus.state !== "connecting") this.diagnosed.add(name);
      this.watching.note(name, syncStatus);
    }
    this.round = undefined;
  }

  /** The same array until a finding changes. */
  findings(): Finding[] {
    return this.findingList.list();
  }

  /** Faults that are seen and not yet due, soonest first. The same array until one changes. */
  pending(): Finding[] {
    return this.pendingList.list(this.findings());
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
    return this.rolloutList.list();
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
    return [...this.units.values()].filter(
      ({ faults, evaluation }) =>
        faults.some((fault) => fault.rule === rule) || evaluation?.states.some(({ fault }) => fault.rule === rule),
    );
  }

  /** Nothing where the rule's own patience applies. */
  configuredPatience(rule: string, managementCluster: string): number | undefined {
    return this.settings.patienceOf?.(rule, managementCluster);
  }

  /** False for a rule that is turned off or has left the config. Its findings go without having been repaired. */
  reports(rule: string): boolean {
    const { rules, overrides } = this.settings;
    return overrides?.[rule]?.enabled !== false && rules.some(({ id }) => id === rule);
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

  private beginRound(now: number): Map<string, SyncStatus> {
    for (const unit of this.changed) this.queue(this.toDetect, unit);
    this.changed.clear();
    if (now >= this.wakeAt) this.wake(now);
    return (this.round = new Map(this.fleet.map(({ name, syncStatus }) => [name, syncStatus])));
  }

  private unitAt(scope: RuleScope, place: ClusterId): Unit {
    const key = unitKey(scope, place);
    const unit = this.units.get(key) ?? { scope, key, faults: [], ...placeIn(scope, place) };
    this.units.set(key, unit);
    return unit;
  }

  /** A unit that is known already runs again only through what it has read. */
  private meet(scope: RuleScope, place: ClusterId): void {
    if (!this.units.has(unitKey(scope, place))) this.changed.add(this.unitAt(scope, place));
  }

  private remove(unit: Unit): void {
    this.units.delete(unit.key);
    this.rolloutList.replace(unit, []);
    for (const list of [this.findingList, this.pendingList]) list.replace(unit, unit.evaluation, undefined);
    this.onEvaluated?.(unit.key, unit.managementCluster);
    this.clusterList.replace(unit.summary, undefined);
    this.dependencies.forget(unit);
    for (const other of this.commonCauses.replace(unit, [])) this.queue(this.toEvaluate, other);
    for (const queue of [this.changed, ...Object.values(this.toEvaluate)]) queue.delete(unit);
    for (const member of this.members.of(unit.key)) this.toEvaluate.cluster.add(member);
  }

  private detect(unit: Unit, wallClock: number): void {
    this.changed.delete(unit);
    const previous = this.previousOf(unit);
    const churn = unit.churn ?? this.restored?.memoryOf(unit.key)?.churn;
    const now = this.timeIn(unit.managementCluster, wallClock);
    const detected = this.dependencies.track(unit, (onRead) => {
      const readerOf = (name: string) => this.reader(name, onRead);
      const members = this.members.of(unit.key);
      return detectIn(unit, { settings: this.settings, readerOf, members, previous, churn, now });
    });
    if (unit.scope === "cluster") this.setMembership(unit, detected?.facts !== undefined);
    if (unit.scope === "cluster" && !detected) this.toDetect.wider.add(this.unitAt("orphans", unit));
    if (!detected) return this.remove(unit);
    unit.detectedUnder = this.caches.get(unit.managementCluster)?.syncStatus;
    Object.assign(unit, { formerObjects: unit.objects }, detected);
    for (const other of this.commonCauses.replace(unit, unit.faults)) this.queue(this.toEvaluate, other);
    this.commonCauses.settle(unit, previous?.states ?? []);
    this.queue(this.toEvaluate, unit);
  }

  private setMembership(cluster: Unit, exists: boolean): void {
    for (const scope of this.members.set(cluster, exists)) {
      const key = unitKey(scope, cluster);
      const hasNamesakes = scope === "fleet" && (this.members.of(key).size > 1 || this.units.has(key));
      if (scope === "namespace" || hasNamesakes) this.toDetect.wider.add(this.unitAt(scope, cluster));
    }
  }

  private previousOf(unit: Unit): Memory | undefined {
    if (unit.evaluation) return unit.evaluation;
    const restored = this.restored?.memoryOf(unit.key);
    return restored && memoryWithOverrides(restored, this.settings.overrides);
  }

  private evaluate(unit: Unit, wallClock: number): void {
    // Faults from objects that were out of date must not be judged as fresh.
    if (unit.detectedUnder !== this.caches.get(unit.managementCluster)?.syncStatus) {
      this.detect(unit, wallClock);
      if (!this.units.has(unit.key)) return;
      this.toEvaluate[unit.scope === "cluster" ? "cluster" : "wider"].delete(unit);
    }
    const { evaluation: previous, facts } = unit;
    const memory = this.previousOf(unit);
    const joined = this.commonCauses.join(unit, memory?.states ?? []);
    const faults = this.restored?.withRecordedIds?.(joined) ?? joined;
    const managementCluster = unit.managementCluster || (unit.faults[0]?.managementCluster ?? "");
    const now = this.timeIn(managementCluster, wallClock);
    const wider = facts
      ? WIDER_SCOPES.flatMap((scope) => this.units.get(unitKey(scope, unit))?.evaluation?.states ?? [])
      : [];
    const outer = wider.filter(({ fault }) => concerns(fault, unit));
    const unwatchedSince = this.unwatchedSince(managementCluster);
    const folded = evaluate(faults, {
      now,
      unwatchedSince,
      previous: memory,
      outer,
      outcomes: unit.outcomes,
      wasSeenBefore: (time) => hadTimestamp(unit, time),
      // Nothing brings a fault back in a dump or the demo.
      resolveAfter: this.settings.isInMemory?.(managementCluster) ? 0 : (this.settings.resolveAfter ?? 0),
      isUnreadable: (fault) => this.isUnreadable(fault),
    });
    const evaluation = withOffers(folded, facts, () => {
      const reader = this.reader(managementCluster);
      return reader && readCluster(reader, unit.namespace, unit.name);
    });
    this.commonCauses.settle(unit, evaluation.states);
    unit.formerObjects = undefined;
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
      this.rolloutList.replace(unit, evaluateRollouts(facts.rollouts, summary, evaluation));
      if (isDeepStrictEqual(unit.summary, summary)) return;
      this.clusterList.replace(unit.summary, summary);
      unit.summary = summary;
    } else if (!isDeepStrictEqual(previous?.states ?? [], evaluation.states)) {
      for (const member of this.members.of(unit.key)) this.toEvaluate.cluster.add(member);
    }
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
