import { randomUUID } from "node:crypto";
import type { Logger } from "pino";
import type { StatusSummary } from "@/lib/api/status";
import { DEMO_COMPONENTS, demoStatusHistory } from "@/lib/demo/settings";
import { days, earliest, seconds } from "@/lib/kube/time";
import {
  publicMaintenance,
  statesOfComponents,
  type ComponentSample,
  type ComponentSettings,
  type Remembered,
  type Troubled,
} from "@/lib/status/availability";
import type { HistoryEntry } from "@/lib/status/spans";
import { HISTORY_DAYS, summarizeStatus } from "@/lib/status/summary";
import type { Fleet } from "@/server/fleet/fleet";
import { Scheduler, SerialQueue } from "@/server/fleet/scheduler";
import { instant } from "@/server/store/schema";
import { Table } from "@/server/store/table";
import type { StatusSettings } from "./settings";

type StoredSpan = HistoryEntry & { id: string };

/** The status page's history. Each process writes spans of its own, so replicas never contend. */
export class StatusSpans extends Table {
  async save(spans: readonly StoredSpan[]): Promise<void> {
    if (spans.length === 0) return;
    await this.db
      .insertInto("status_spans")
      .values(
        spans.map(({ id, component, state, from, to }) => ({
          id,
          component,
          state,
          started_at: instant(from),
          ended_at: instant(to),
        })),
      )
      .onConflict((conflict) =>
        conflict.column("id").doUpdateSet((row) => ({ ended_at: row.ref("excluded.ended_at") })),
      )
      .execute();
  }

  /** Replicas see the same clusters, so it does not matter which of them writes last. */
  async remember(samples: readonly Remembered[]): Promise<void> {
    if (samples.length === 0) return;
    await this.db
      .insertInto("status_troubles")
      .values(samples.map(({ name, troubled }) => ({ component: name, content: JSON.stringify([...troubled]) })))
      .onConflict((conflict) =>
        conflict.column("component").doUpdateSet((row) => ({ content: row.ref("excluded.content") })),
      )
      .execute();
  }

  async recall(): Promise<Remembered[]> {
    const rows = await this.db.selectFrom("status_troubles").selectAll().execute();
    return rows.map(({ component, content }) => ({
      name: component,
      troubled: new Map(JSON.parse(content) as [string, Troubled][]),
    }));
  }

  /** Drops what ended before this, and gives the rest. */
  async keepSince(time: number): Promise<HistoryEntry[]> {
    await this.db.deleteFrom("status_spans").where("ended_at", "<", instant(time)).execute();
    const rows = await this.db.selectFrom("status_spans").selectAll().execute();
    return rows.map(({ component, state, started_at, ended_at }) => ({
      component,
      state,
      from: Date.parse(started_at),
      to: Date.parse(ended_at),
    }));
  }
}

const LOOK_EVERY = seconds(5);
const SAVE_EVERY = seconds(60);
/** After a longer silence, as when a laptop sleeps, the time between was not observed. */
const LONGEST_GAP = seconds(30);

interface Options {
  fleet: Fleet;
  spans: StatusSpans;
  settings: StatusSettings;
  log: Pick<Logger, "error" | "warn">;
}

/** Samples the fleet's availability at an interval, and stores it. A request only reads the last summary. */
export class StatusKeeper {
  private readonly components: ComponentSettings[];
  /** Dumps and the demo leave no mark on the real history. */
  private readonly isLive: boolean;
  private past: HistoryEntry[] = [];
  private readonly open = new Map<string, StoredSpan>();
  private readonly unsaved = new Set<StoredSpan>();
  private states: ComponentSample[] = [];
  private savedAt = 0;
  private readonly saving = new SerialQueue();
  private cached?: StatusSummary;
  private readonly scheduler: Scheduler;

  constructor(private readonly options: Options) {
    const { fleet, settings } = options;
    this.scheduler = new Scheduler(fleet, options.log);
    const isDemo = fleet.sources.every(({ mode }) => mode === "demo");
    this.isLive = fleet.sources.some(({ mode }) => mode === "live");
    this.components = settings.components ?? (isDemo ? DEMO_COMPONENTS : [{ name: "The fleet" }]);
    if (isDemo) this.past = demoStatusHistory(Date.now());
    for (const [index, { managementClusters = [] }] of this.components.entries()) {
      const unknown = managementClusters.find((name) => !fleet.sources.some((source) => source.name === name));
      if (unknown)
        throw new Error(
          `status.components[${index}].managementClusters: there is no management cluster called ${unknown}`,
        );
    }
  }

  /** It takes up the stored history first, so that the page never lacks an incident that was open at a restart. */
  async start(): Promise<void> {
    this.look(this.isLive ? await this.load() : []);
    const lookNow = this.scheduler.repeat("The status could not be sampled", { every: LOOK_EVERY }, () => this.look());
    void this.options.fleet.whenReady().then(lookNow);
  }

  async stop(): Promise<void> {
    await this.scheduler.stop();
    this.save();
    await this.saving.finish();
  }

  /** The same object until the next look. */
  summary(): StatusSummary {
    if (this.cached) return this.cached;
    const { fleet, settings } = this.options;
    const dumpedAt = earliest(fleet.sources.map(({ clock }) => clock?.now));
    const spans = [...this.past, ...this.unsaved];
    const lookedAt = earliest([...this.open.values()].map(({ to }) => to)) ?? Date.now();
    return (this.cached = summarizeStatus(
      settings.title,
      this.states,
      spans,
      this.isLive ? lookedAt : (dumpedAt ?? lookedAt),
      publicMaintenance(fleet.records.windows, fleet.diagnosis.clusters(), this.components),
    ));
  }

  private async load(): Promise<Remembered[]> {
    const { spans, log } = this.options;
    try {
      const remembered = await spans.recall();
      this.past = await spans.keepSince(Date.now() - days(HISTORY_DAYS));
      return remembered;
    } catch (error) {
      log.error({ err: error }, "The status history could not be read");
      return [];
    }
  }

  private look(before: readonly Remembered[] = this.states): void {
    const { diagnosis, sources } = this.options.fleet;
    const now = Date.now();
    const times = sources.map(({ name }) => ({ name, now: diagnosis.timeIn(name, now) }));
    this.states = statesOfComponents(diagnosis, times, this.components, before);
    this.cached = undefined;
    const changed = this.states.filter((state) => this.extend(state, now));
    if (changed.length > 0 || now - this.savedAt >= SAVE_EVERY) this.save();
  }

  /** Adds a sample to its component's history. True if there is something new to store. */
  private extend({ name: component, recorded: state, hasRemoval }: ComponentSample, now: number): boolean {
    const last = this.open.get(component);
    const wasWatched = last !== undefined && now - last.to <= LONGEST_GAP && now >= last.to;
    const from = wasWatched ? last.to : now;
    if (hasRemoval) this.unsaved.add({ id: randomUUID(), component, state: "removed", from, to: from });
    if (wasWatched && last.state === state) {
      this.unsaved.add(Object.assign(last, { to: now }));
      return hasRemoval;
    }
    const span = { id: randomUUID(), component, state, from, to: now };
    this.open.set(component, span);
    this.unsaved.add(span);
    return true;
  }

  private save(): void {
    const { spans, log } = this.options;
    this.savedAt = Date.now();
    if (!this.isLive) return;
    this.saving
      .take(async () => {
        const batch = [...this.unsaved];
        await spans.save(batch);
        await spans.remember(this.states);
        this.past = await spans.keepSince(Date.now() - days(HISTORY_DAYS));
        for (const span of batch) if (this.open.get(span.component) !== span) this.unsaved.delete(span);
        this.cached = undefined;
      })
      .catch((error: unknown) => log.error({ err: error }, "The status history could not be saved"));
  }
}
