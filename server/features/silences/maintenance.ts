import { isDeepStrictEqual } from "node:util";
import type { MAINTENANCE_LABELS } from "@/lib/api/action-labels";
import { refusal } from "@/lib/api/problem";
import type { EndMaintenanceRequest, MaintenanceRequest, MaintenanceWindow } from "@/lib/api/silences";
import { compareText } from "@/lib/api/words";
import { seconds } from "@/lib/kube/time";
import { bareRecord, logAction, type StoredAction } from "@/server/audit/record";
import type { Caller } from "@/server/auth/caller";
import { scopeWindow, windowObject } from "@/server/auth/scope/silences";
import type { Context } from "@/server/features/operation";
import { Scheduler, SerialQueue } from "@/server/fleet/scheduler";
import { newWindow } from "./requests";
import { operatesWindow } from "./scope";
import { MaintenanceTable, type StoredWindow } from "./tables";

interface WindowChange {
  what: keyof typeof MAINTENANCE_LABELS;
  actor: string;
  reason: string;
  /** The start of each record's detail, such as "Ended early". */
  lead: string;
}

/** One for each management cluster, because that decides who may read a record. None names another. */
function windowRecords(
  { window, inMemory }: StoredWindow,
  { what, actor, reason, lead }: WindowChange,
): StoredAction[] {
  const { labelSelector, namespace, severity, startsAt, endsAt } = window;
  const clusters = `${labelSelector ? `clusters with ${labelSelector}` : "all clusters"}${namespace ? ` in ${namespace}` : ""}`;
  return window.managementClusters.map((managementCluster) =>
    bareRecord({
      actor,
      reason,
      remedy: what,
      managementCluster,
      object: windowObject(window),
      inMemory: inMemory.includes(managementCluster),
      mentions: {},
      window,
      detail: `${lead}: maintenance of ${clusters} from ${startsAt} to ${endsAt}, silencing findings up to ${severity}`,
    }),
  );
}

const INTERVAL = seconds(1);
/** For each namespace, and again for those of all namespaces, so that no tenant can use up another's. */
const MOST_WINDOWS = 50;

const isPast = (time: string): boolean => Date.parse(time) <= Date.now();

/** Keeps the fleet's maintenance windows equal to the database's, which other replicas change too. */
export class MaintenanceKeeper {
  private stored: StoredWindow[] = [];
  private readonly queue = new SerialQueue();
  private readonly scheduler: Scheduler;

  constructor(private readonly context: Context) {
    this.scheduler = new Scheduler(context.fleet, context.log);
  }

  async start(): Promise<void> {
    // A window begins and ends on time even while the database does not answer.
    this.scheduler.repeat("Maintenance windows could not begin or end", { every: INTERVAL }, () => this.publish());
    this.scheduler.repeat("Maintenance windows could not be read", { every: INTERVAL, atOnce: true }, () =>
      this.refresh(),
    );
    await this.scheduler.finish();
  }

  async stop(): Promise<void> {
    await this.scheduler.stop();
    await this.queue.finish();
  }

  async add(caller: Caller, request: MaintenanceRequest): Promise<MaintenanceWindow> {
    const { fleet, store, log } = this.context;
    const window = newWindow(caller, request, fleet, Date.now());
    await this.refresh();
    if (fleet.records.windows.filter(({ namespace }) => namespace === window.namespace).length >= MOST_WINDOWS)
      throw refusal(409, "Too many windows", `At most ${MOST_WINDOWS} may be planned there at a time. End one first.`);
    const stored = { window, inMemory: window.managementClusters.filter((name) => store.keys.of(name).inMemory) };
    const { actor, reason } = window;
    const records = windowRecords(stored, { what: "maintenance", actor, reason, lead: "Planned" });
    await store.table(MaintenanceTable).add(stored, records);
    for (const record of records) logAction(log, record);
    await this.showChange();
    return window;
  }

  /** Also cancels one that has not begun. */
  async end(caller: Caller, { id, reason }: EndMaintenanceRequest): Promise<MaintenanceWindow> {
    await this.refresh();
    const stored = this.stored.find(({ window }) => window.id === id);
    const window = stored && this.ourPartOf(stored);
    const seen = window && scopeWindow(caller.scope, window);
    const noSuchWindow = refusal(404, "No such window", "No maintenance window has this id. It may have ended.");
    if (!seen) throw noSuchWindow;
    if (!operatesWindow(caller.scope, stored.window))
      throw refusal(403, "Not permitted", "Only an operator of all that a window covers may end it.");
    const lead = isPast(window.startsAt) ? "Ended early" : "Cancelled";
    if (!(await this.remove(stored, { what: "end-maintenance", actor: caller.name, reason, lead }))) throw noSuchWindow;
    await this.showChange();
    return seen;
  }

  /** The change is stored, so a failure to read it back must not fail its request. The next refresh shows it. */
  private showChange(): Promise<void> {
    return this.refresh().catch(() => undefined);
  }

  private refresh(): Promise<void> {
    return this.queue.take(async () => {
      this.stored = await this.context.store.table(MaintenanceTable).all();
      this.publish();
      for (const stored of this.stored.filter(({ window }) => isPast(window.endsAt))) {
        const reason = `It ended at ${stored.window.endsAt}`;
        await this.remove(stored, { what: "end-maintenance", actor: "Refloat", reason, lead: "Over" });
      }
    });
  }

  private async remove(stored: StoredWindow, change: WindowChange): Promise<boolean> {
    const records = windowRecords(stored, change);
    const hasEnded = await this.context.store.table(MaintenanceTable).end(stored.window.id, records);
    if (hasEnded) for (const record of records) logAction(this.context.log, record);
    return hasEnded;
  }

  /** With only the management clusters that this process watches. */
  private ourPartOf({ window, inMemory }: StoredWindow): MaintenanceWindow {
    const isOurs = (name: string) =>
      this.context.store.keys.has({ managementCluster: name, inMemory: inMemory.includes(name) });
    return { ...window, managementClusters: window.managementClusters.filter(isOurs) };
  }

  private publish(): void {
    const windows = this.stored
      .map((stored) => ({ ...this.ourPartOf(stored), active: isPast(stored.window.startsAt) }))
      .filter(({ managementClusters, endsAt }) => managementClusters.length > 0 && !isPast(endsAt))
      .sort((a, b) => compareText(a.startsAt, b.startsAt));
    const { records } = this.context.fleet;
    if (!isDeepStrictEqual(windows, records.windows)) records.set({ windows });
  }
}
