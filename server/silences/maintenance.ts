import { isDeepStrictEqual } from "node:util";
import type { EndMaintenanceRequest, MaintenanceRequest, MaintenanceWindow } from "@/lib/api/maintenance";
import { refusal } from "@/lib/api/problem";
import { compareText } from "@/lib/api/words";
import { seconds } from "@/lib/kube/time";
import { logAction } from "@/server/actions/audit-record";
import type { ActionContext } from "@/server/actions/context";
import type { Caller } from "@/server/auth/caller";
import { scopeWindow } from "@/server/auth/scope/maintenance";
import { Jobs, SerialQueue } from "@/server/fleet/background";
import type { StoredWindow } from "@/server/store/maintenance";
import { warnOf } from "@/server/store/outage";
import { assertOperatesWindow, newWindow } from "./new-window";
import { windowRecords, type WindowChange } from "./window-records";

const INTERVAL = seconds(1);
/** For each namespace, and again for those of all namespaces, so that no tenant can use up another's. */
const MOST_WINDOWS = 50;

/** All that pages and routes may change about maintenance windows. They are listed by a query. */
export type Maintenance = Pick<MaintenanceKeeper, "add" | "end">;

const isPast = (time: string): boolean => Date.parse(time) <= Date.now();

/** Keeps the fleet's maintenance windows equal to the database's, which other replicas change too. */
export class MaintenanceKeeper {
  private stored: StoredWindow[] = [];
  private timer?: NodeJS.Timeout;
  private readonly queue = new SerialQueue();

  constructor(private readonly context: Pick<ActionContext, "fleet" | "store" | "log">) {}

  async start(): Promise<void> {
    const warn = warnOf(this.context.log, "Maintenance windows could not be read");
    await this.refresh().catch(warn);
    const jobs = new Jobs();
    this.timer = setInterval(() => {
      // A window begins and ends on time even while the database does not answer.
      this.publish();
      jobs.start("refresh", () => this.refresh(), warn);
    }, INTERVAL);
  }

  async stop(): Promise<void> {
    clearInterval(this.timer);
    await this.queue.finish();
  }

  async add(caller: Caller, request: MaintenanceRequest): Promise<MaintenanceWindow> {
    const { fleet, store, log } = this.context;
    const known = fleet.sources.map(({ name }) => name);
    const window = newWindow(caller, request, known, Date.now());
    await this.refresh();
    if (fleet.windows.filter(({ namespace }) => namespace === window.namespace).length >= MOST_WINDOWS)
      throw refusal(409, "Too many windows", `At most ${MOST_WINDOWS} may be planned there at a time. End one first.`);
    const stored = { window, inMemory: window.managementClusters.filter((name) => fleet.isInMemory(name)) };
    const { actor, reason } = window;
    const records = windowRecords(stored, { what: "maintenance", actor, reason, lead: "Planned" });
    await store.maintenance.add(stored, records);
    for (const record of records) logAction(log, record);
    await this.refresh();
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
    assertOperatesWindow(caller, stored.window);
    const lead = isPast(window.startsAt) ? "Ended early" : "Cancelled";
    if (!(await this.remove(stored, { what: "end-maintenance", actor: caller.name, reason, lead }))) throw noSuchWindow;
    await this.refresh();
    return seen;
  }

  private refresh(): Promise<void> {
    return this.queue.take(async () => {
      this.stored = await this.context.store.maintenance.all();
      this.publish();
      for (const stored of this.stored.filter(({ window }) => isPast(window.endsAt))) {
        const reason = `It ended at ${stored.window.endsAt}`;
        await this.remove(stored, { what: "end-maintenance", actor: "Refloat", reason, lead: "Over" });
      }
    });
  }

  private async remove(stored: StoredWindow, change: WindowChange): Promise<boolean> {
    const records = windowRecords(stored, change);
    const hasEnded = await this.context.store.maintenance.end(stored.window.id, records);
    if (hasEnded) for (const record of records) logAction(this.context.log, record);
    return hasEnded;
  }

  /** With only the management clusters that this process watches. */
  private ourPartOf({ window, inMemory }: StoredWindow): MaintenanceWindow {
    const isOurs = (name: string) => this.context.fleet.isInMemory(name) === inMemory.includes(name);
    return { ...window, managementClusters: window.managementClusters.filter(isOurs) };
  }

  private publish(): void {
    const windows = this.stored
      .map((stored) => ({ ...this.ourPartOf(stored), active: isPast(stored.window.startsAt) }))
      .filter(({ managementClusters, endsAt }) => managementClusters.length > 0 && !isPast(endsAt))
      .sort((a, b) => compareText(a.startsAt, b.startsAt));
    if (!isDeepStrictEqual(windows, this.context.fleet.windows)) this.context.fleet.setWindows(windows);
  }
}
