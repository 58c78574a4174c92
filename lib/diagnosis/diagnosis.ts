import { isDeepStrictEqual } from "node:util";
import type { ClusterId, ClusterSummary } from "@/lib/api/clusters";
import type { Finding } from "@/lib/api/findings";
import type { Rollout } from "@/lib/api/rollouts";
import { compareText } from "@/lib/api/words";
import { clusterOfTopic, topic, type Inventory } from "@/lib/capi/inventory";
import type { Cluster } from "@/lib/capi/cluster";
import { CLUSTER } from "@/lib/capi/names";
import { readCluster } from "@/lib/capi/read-cluster";
import { Reader, type OnRead } from "@/lib/capi/reader";
import { visibilityOf } from "@/lib/capi/visibility";
import type { Scope } from "@/lib/rules/rule";
import { factsOf } from "./cluster-facts";
import { summarize } from "./cluster-state";
import { Dependencies } from "./dependencies";
import { joinGroups } from "./join-groups";
import { Listing, sharedIn } from "./listing";
import { memoryOf, type Recall, type UnitMemory } from "./memory";
import { unrecovered } from "./recovery";
import type { DiagnosisResults } from "./results";
import { byAttention, judgeRollouts } from "./rollout-state";
import { Roster } from "./roster";
import { runRules, type Settings } from "./run-rules";
import type { Suspicion } from "./suspicion";
import { concerns, placeIn, unitKey, type Unit } from "./unit";
import { judge, type Memory } from "./verdict";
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
 * The fleet's diagnosis, kept current. Rules run again only for units that read something that has changed, and a
 * unit is judged again only then, or when one of its suspicions falls due.
 */
export class Diagnosis implements DiagnosisResults {
  private readonly inventories: Map<string, Inventory>;
  private readonly units = new Map<string, Unit>();
  /** The clusters in each wider unit, by that unit's key. */
  private readonly members = new Map<string, Set<Unit>>();
  private readonly dependencies = new Dependencies<Unit>();
  /** Worked off in this order: clusters decide which wider units exist, and wider verdicts feed the clusters'. */
  private readonly toDetect = { cluster: new Set<Unit>(), wider: new Set<Unit>() };
  private readonly toJudge = { wider: new Set<Unit>(), cluster: new Set<Unit>() };
  private readonly judged = new Set<string>();
  /** Only the clusters that have any, so that listing them never walks the fleet. */
  private readonly rolling = new Map<Unit, Rollout[]>();
  private listedRollouts?: Rollout[];
  private readonly listing = new Listing();
  private readonly pendingListing = new Listing(({ pending }) => pending);
  private listedPending?: { from: Finding[][]; list: Finding[] };
  private readonly watching = new Watching((name) => this.recall?.watchedAt(name));
  private readonly roster = new Roster();
  /** No verdict changes by time alone before this. */
  wakeAt = Infinity;
  /** Set it before the first run. */
  recall?: Recall;
  /** Called with the key of each unit that has been judged again, or is gone. */
  onJudged?: (unit: string, managementCluster: string) => void;

  constructor(
    private readonly fleet: readonly Inventory[],
    private readonly settings: DiagnosisSettings,
  ) {
    this.inventories = new Map(fleet.map((inventory) => [inventory.name, inventory]));
    for (const { name } of fleet) this.touch(name, [topic.sight]);
  }

  /** Takes what an inventory answered to a change. */
  touch(managementCluster: string, topics: readonly string[]): void {
    const inventory = this.inventories.get(managementCluster);
    if (!inventory || inventory.sight.state === "connecting") return;
    for (const touched of topics) {
      for (const unit of this.dependencies.readersOf(managementCluster, touched)) this.queue(this.toDetect, unit);
      const cluster = clusterOfTopic(touched);
      if (cluster) this.enlist("cluster", { managementCluster, ...cluster });
    }
    if (!topics.includes(topic.sight)) return;
    this.enlist("management", { managementCluster, namespace: "", name: "" });
    for (const { metadata } of inventory.shelf(topic.kind(CLUSTER))) {
      this.enlist("cluster", { managementCluster, namespace: metadata.namespace ?? "", name: metadata.name });
    }
  }

  get isSettled(): boolean {
    return [this.toDetect, this.toJudge].every(({ cluster, wider }) => cluster.size + wider.size === 0);
  }

  /** Whether a management cluster has been read, and diagnosed in full at least once. */
  hasJudged(managementCluster: string): boolean {
    return this.judged.has(managementCluster);
  }

  /** Works until it is settled, or until `shouldPause` asks it to let other work run. */
  run(now: number, shouldPause: () => boolean = () => false): void {
    if (now >= this.wakeAt) this.wake(now);
    const phases: [Set<Unit>, (unit: Unit) => void][] = [
      [this.toDetect.cluster, (unit) => this.detect(unit)],
      [this.toDetect.wider, (unit) => this.detect(unit)],
      [this.toJudge.wider, (unit) => this.judge(unit, now)],
      [this.toJudge.cluster, (unit) => this.judge(unit, now)],
    ];
    for (const [queue, work] of phases) {
      for (const unit of queue) {
        queue.delete(unit);
        work(unit);
        if (shouldPause() && !this.isSettled) return;
      }
    }
    for (const { name, sight } of this.fleet) {
      if (sight.state !== "connecting") this.judged.add(name);
      this.watching.note(name, sight);
    }
  }

  /** The same array until a finding changes. */
  findings(): Finding[] {
    return this.listing.list();
  }

  /** Faults that are seen and not yet due, soonest first. The same array until one changes. */
  pending(): Finding[] {
    const from = [this.pendingListing.list(), this.findings()];
    if (!this.listedPending?.from.every((list, index) => list === from[index])) {
      const open = new Set(this.findings().map(({ id }) => id));
      const list = this.pendingListing.list().filter(({ id }) => !open.has(id));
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
    const inventory = this.inventories.get(managementCluster);
    return inventory && this.watching.unwatchedSince(managementCluster, inventory.sight);
  }

  /** By state and name, and the same array until a cluster's summary changes. */
  clusters(): ClusterSummary[] {
    return this.roster.list();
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
  suspecting(rule: string): Readonly<Unit>[] {
    return [...this.units.values()].filter(({ suspicions, unrecovered = [] }) =>
      [suspicions, unrecovered].some((list) => list.some((seen) => seen.rule === rule)),
    );
  }

  /** Nothing where the rule's own patience applies. */
  configuredPatience(rule: string, managementCluster: string): number | undefined {
    return this.settings.patienceOf?.(rule, managementCluster);
  }

  findingsOf(id: ClusterId): Finding[] {
    return sharedIn(this.cluster(id)?.verdict, this.findings());
  }

  pendingOf(id: ClusterId): Finding[] {
    return sharedIn(this.cluster(id)?.verdict?.pending, this.pending());
  }

  reader(managementCluster: string, onRead?: OnRead): Reader | undefined {
    const inventory = this.inventories.get(managementCluster);
    return inventory && new Reader(inventory, this.fleet, onRead);
  }

  private queue(queues: { cluster: Set<Unit>; wider: Set<Unit> }, unit: Unit): void {
    queues[unit.scope === "cluster" ? "cluster" : "wider"].add(unit);
  }

  private enlist(scope: Scope, place: ClusterId, again = false): void {
    const key = unitKey(scope, place);
    const known = this.units.get(key);
    if (known && !again) return;
    const unit = known ?? { ...placeIn(scope, place), scope, key, suspicions: [] };
    this.units.set(key, unit);
    this.queue(this.toDetect, unit);
  }

  private dismiss(unit: Unit): void {
    this.units.delete(unit.key);
    this.setRollouts(unit, []);
    for (const listing of [this.listing, this.pendingListing]) listing.replace(unit, unit.verdict, undefined);
    this.onJudged?.(unit.key, unit.managementCluster);
    this.roster.replace(unit.summary, undefined);
    this.dependencies.forget(unit);
    for (const queue of Object.values(this.toJudge)) queue.delete(unit);
    for (const member of this.membersOf(unit)) this.toJudge.cluster.add(member);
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
        this.enlist(scope, cluster, true);
    }
  }

  private detect(unit: Unit): void {
    const suspicions = this.dependencies.track(unit, (onRead) => this.runRulesOn(unit, onRead));
    if (unit.scope === "cluster") this.setMembership(unit, suspicions !== undefined);
    if (!suspicions) return this.dismiss(unit);
    const joined = joinGroups(suspicions, this.previousOf(unit)?.standings ?? []);
    unit.suspicions = this.recall?.formerIds?.apply(joined) ?? joined;
    this.queue(this.toJudge, unit);
  }

  /** Gives nothing if the unit's subject is gone. */
  private runRulesOn(unit: Unit, onRead: OnRead): Suspicion[] | undefined {
    const read = ({ managementCluster, namespace, name }: Unit) => {
      const reader = this.reader(managementCluster, onRead);
      return reader && readCluster(reader, namespace, name);
    };
    if (unit.scope === "cluster") {
      const cluster = read(unit);
      unit.facts = cluster && factsOf(cluster);
      const suspicions = cluster && runRules("cluster", cluster, unit, this.settings);
      unit.unrecovered = cluster && suspicions && this.unrecoveredIn(cluster, unit, suspicions);
      return suspicions;
    }
    if (unit.scope === "fleet") {
      const namesakes = this.membersOf(unit).sort((a, b) => compareText(a.key, b.key));
      const [first, second] = namesakes;
      return (
        first &&
        second &&
        runRules(
          "fleet",
          namesakes.flatMap((member) => read(member) ?? []),
          first,
          this.settings,
        )
      );
    }
    const reader = this.reader(unit.managementCluster, onRead);
    if (unit.scope === "management") return reader && runRules("management", reader, unit, this.settings);
    return reader && this.members.has(unit.key)
      ? runRules("namespace", { reader, namespace: unit.namespace }, unit, this.settings)
      : undefined;
  }

  private previousOf(unit: Unit): Memory | undefined {
    return unit.verdict ?? this.recall?.memoryOf(unit.key);
  }

  private unrecoveredIn(cluster: Cluster, unit: Unit, detected: readonly Suspicion[]): Suspicion[] {
    const { standings = [], remembered = [] } = this.previousOf(unit) ?? {};
    if (standings.length + remembered.length === 0 || this.settings.isInMemory?.(unit.managementCluster)) return [];
    const keys = new Set(detected.map(({ key }) => key));
    const undetected = [...standings, ...remembered]
      .filter(({ undetectedAt, isUnrecovered }) => undetectedAt === undefined || isUnrecovered)
      .flatMap(({ suspicion }) => (keys.has(suspicion.key) ? [] : suspicion));
    return unrecovered(cluster, undetected, this.settings.rules);
  }

  private judge(unit: Unit, wallClock: number): void {
    const { verdict: previous, facts } = unit;
    // Another cluster that shares a finding may have claimed a former id for it since this one's rules ran.
    unit.suspicions = this.recall?.formerIds?.apply(unit.suspicions) ?? unit.suspicions;
    const managementCluster = unit.managementCluster || (unit.suspicions[0]?.managementCluster ?? "");
    const clock = this.settings.clockOf?.(managementCluster);
    const now = clock ?? wallClock;
    const wider = facts
      ? WIDER_SCOPES.flatMap((scope) => this.units.get(unitKey(scope, unit))?.verdict?.standings ?? [])
      : [];
    const outer = wider.filter(({ suspicion }) => concerns(suspicion, unit));
    const unwatchedSince = this.unwatchedSince(managementCluster);
    const verdict = judge(unit.suspicions, {
      now,
      unwatchedSince,
      previous: this.previousOf(unit),
      outer,
      unrecovered: unit.unrecovered ?? [],
      isUnreadable: (suspicion) => this.isUnreadable(suspicion),
    });
    unit.verdict = clock === undefined ? verdict : { ...verdict, wakeAt: undefined };
    this.wakeAt = Math.min(this.wakeAt, unit.verdict.wakeAt ?? Infinity);
    for (const listing of [this.listing, this.pendingListing]) listing.replace(unit, previous, verdict);
    this.onJudged?.(unit.key, unit.managementCluster);

    if (facts) {
      const { wasUnhealthy, recoveredAt } = (previous ? unit : this.recall?.memoryOf(unit.key)) ?? {};
      // If it recovers while Refloat is away, it was still unhealthy when Refloat last looked.
      const healthySince = wasUnhealthy ? Math.max(0, unwatchedSince ?? now) : recoveredAt;
      const summary = summarize(facts, verdict, healthySince);
      unit.wasUnhealthy = summary.state === "unknown" ? wasUnhealthy : summary.state !== "healthy";
      unit.recoveredAt = unit.wasUnhealthy ? undefined : healthySince;
      this.setRollouts(unit, judgeRollouts(facts.rollouts, summary, verdict, outer));
      if (isDeepStrictEqual(unit.summary, summary)) return;
      this.roster.replace(unit.summary, summary);
      unit.summary = summary;
    } else if (!isDeepStrictEqual(previous?.standings ?? [], verdict.standings)) {
      for (const member of this.membersOf(unit)) this.toJudge.cluster.add(member);
    }
  }

  private setRollouts(cluster: Unit, rollouts: Rollout[]): void {
    if (isDeepStrictEqual(this.rolling.get(cluster) ?? [], rollouts)) return;
    if (rollouts.length > 0) this.rolling.set(cluster, rollouts);
    else this.rolling.delete(cluster);
    this.listedRollouts = undefined;
  }

  private isUnreadable({ managementCluster, lineage, evidence }: Suspicion): boolean {
    const cited = [{ object: lineage[0], managementCluster }, ...evidence];
    return cited.some(({ object, managementCluster: where = managementCluster }) => {
      const inventory = this.inventories.get(where);
      return inventory !== undefined && visibilityOf(inventory, object, object.namespace) === "unreadable";
    });
  }

  private wake(now: number): void {
    this.wakeAt = Infinity;
    for (const unit of this.units.values()) {
      const wakeAt = unit.verdict?.wakeAt ?? Infinity;
      if (wakeAt <= now) this.queue(this.toJudge, unit);
      else this.wakeAt = Math.min(this.wakeAt, wakeAt);
    }
  }
}
