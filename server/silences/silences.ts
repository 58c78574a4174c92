import { isDeepStrictEqual } from "node:util";
import { problemOf, refusal } from "@/lib/api/problem";
import type {
  GroupSilenceRequest,
  GroupSilenceResult,
  LiftRequest,
  Silence,
  SilenceRequest,
  SilencesQuery,
  SilencesResult,
} from "@/lib/api/silences";
import { seconds } from "@/lib/kube/time";
import { clustersMatcher } from "@/lib/views/labels";
import { matches, page } from "@/lib/views/paging";
import { madeFor, whyOutgrown } from "@/lib/views/silences";
import { logAction } from "@/server/actions/audit-record";
import type { ActionContext } from "@/server/actions/context";
import type { Caller } from "@/server/auth/caller";
import { scopeFinding } from "@/server/auth/scope/findings";
import { ScopeFilter } from "@/server/auth/scope/scope-filter";
import { scopeSilence } from "@/server/auth/scope/silences";
import { Jobs, SerialQueue } from "@/server/fleet/background";
import { warnOf } from "@/server/store/outage";
import type { StoredSilence } from "@/server/store/silences";
import { assertOperator, newSilence } from "./new-silence";
import { silenceRecord, type SilenceChange } from "./silence-record";

const INTERVAL = seconds(1);

/** All that pages and routes may ask about silences. */
export type Silences = Pick<SilenceKeeper, "list" | "add" | "addGroup" | "lift">;

/** Keeps the fleet's silences equal to the database's, which other replicas change too. */
export class SilenceKeeper {
  private inForce: Silence[] = [];
  private timer?: NodeJS.Timeout;
  private readonly queue = new SerialQueue();

  constructor(private readonly context: Pick<ActionContext, "fleet" | "store" | "log">) {}

  async start(): Promise<void> {
    const warn = warnOf(this.context.log, "Silences could not be read");
    // Refloat must also start on a database that cannot record the end of a silence.
    await this.refresh().catch(warn);
    const jobs = new Jobs();
    this.timer = setInterval(() => {
      // A silence expires on time even while the database does not answer.
      this.publish(this.inForce);
      jobs.start("refresh", () => this.refresh(), warn);
    }, INTERVAL);
  }

  async stop(): Promise<void> {
    clearInterval(this.timer);
    await this.queue.finish();
  }

  list(caller: Caller, query: SilencesQuery): SilencesResult {
    const filter = this.filterOf(caller);
    const isSelected = clustersMatcher(this.context.fleet.diagnosis, query.labelSelector);
    const matching = this.inForce
      .filter(({ managementCluster, object }) => caller.scope.seesObject(managementCluster, object))
      .map((silence) => scopeSilence(filter, silence))
      .filter((silence) => matches(silence, query, "managementCluster", "namespace") && isSelected(madeFor(silence)));
    const { rows, total, nextCursor } = page(matching, query);
    return { silences: rows, total, nextCursor };
  }

  async add(caller: Caller, request: SilenceRequest): Promise<Silence> {
    await this.refresh();
    const silence = await this.create(caller, request);
    await this.refresh();
    return silence;
  }

  /** Each finding gets a silence of its own. One that is refused, having closed perhaps, does not stop the rest. */
  async addGroup(caller: Caller, { findings, ...terms }: GroupSilenceRequest): Promise<GroupSilenceResult> {
    await this.refresh();
    const silences: Silence[] = [];
    const refused: { findingId: string; error: Error }[] = [];
    for (const finding of findings) {
      try {
        silences.push(await this.create(caller, { ...finding, ...terms }));
      } catch (error) {
        if ((problemOf(error)?.status ?? 500) >= 500) throw error;
        refused.push({ findingId: finding.findingId, error: error as Error });
      }
    }
    if (refused[0] && silences.length === 0) throw refused[0].error;
    await this.refresh();
    return { silences, skipped: refused.map(({ findingId, error }) => ({ findingId, detail: error.message })) };
  }

  async lift(caller: Caller, { id, reason }: LiftRequest): Promise<Silence> {
    const stored = (await this.ours()).find(
      ({ silence }) => silence.id === id && caller.scope.seesObject(silence.managementCluster, silence.object),
    );
    if (stored) assertOperator(caller, stored.silence);
    const change = { what: "end-silence", actor: caller.name, reason, lead: "Lifted early" } as const;
    if (!stored || !(await this.end(stored, change)))
      throw refusal(404, "No such silence", "No silence in force has this id. It may have ended.");
    await this.refresh();
    return scopeSilence(this.filterOf(caller), stored.silence);
  }

  private async create(caller: Caller, request: SilenceRequest): Promise<Silence> {
    const { fleet, store, log } = this.context;
    const finding = fleet.diagnosis.findings().find(({ id }) => id === request.findingId);
    const isSeen = finding && scopeFinding(fleet.diagnosis, this.filterOf(caller), finding);
    const silence = newSilence(caller, request, isSeen && finding, fleet.diagnosis, Date.now());
    const stored = { silence, inMemory: fleet.isInMemory(silence.managementCluster) === true };
    const lead = `Silenced until ${silence.expiresAt}`;
    const record = silenceRecord(stored, { what: "silence", actor: caller.name, reason: silence.reason, lead });
    if (!(await store.silences.add(stored, record)))
      throw refusal(409, "Already silenced", "This finding is silenced already. Lift that silence first.");
    logAction(log, record);
    return scopeSilence(this.filterOf(caller), silence);
  }

  private filterOf({ scope }: Caller): ScopeFilter {
    return new ScopeFilter(scope, this.context.fleet.sources);
  }

  private refresh(): Promise<void> {
    return this.queue.take(async () => {
      const lasting: Silence[] = [];
      const over: { stored: StoredSilence; reason: string }[] = [];
      const all = await this.ours();
      const findings = new Map(all.length > 0 ? this.context.fleet.diagnosis.findings().map((it) => [it.id, it]) : []);
      for (const stored of all) {
        const { silence } = stored;
        const finding = findings.get(silence.findingId);
        const worse = finding && whyOutgrown(finding, silence);
        const reason = hasExpired(silence) ? `It expired at ${silence.expiresAt}` : worse;
        if (reason) over.push({ stored, reason });
        else lasting.push(silence);
      }
      try {
        for (const { stored, reason } of over)
          await this.end(stored, { what: "end-silence", actor: "Refloat", reason, lead: "No longer silenced" });
      } finally {
        this.publish(lasting);
      }
    });
  }

  private async ours(): Promise<StoredSilence[]> {
    const { fleet, store } = this.context;
    const all = await store.silences.all();
    return all.filter(({ silence, inMemory }) => fleet.isInMemory(silence.managementCluster) === inMemory);
  }

  private async end(stored: StoredSilence, change: SilenceChange): Promise<boolean> {
    const record = silenceRecord(stored, change);
    const hasEnded = await this.context.store.silences.end(stored.silence.id, record);
    if (hasEnded) logAction(this.context.log, record);
    return hasEnded;
  }

  private publish(silences: Silence[]): void {
    const lasting = silences.filter((silence) => !hasExpired(silence));
    if (isDeepStrictEqual(lasting, this.inForce)) return;
    this.inForce = lasting;
    this.context.fleet.setSilences(new Map(lasting.map((silence) => [silence.findingId, silence])));
  }
}

const hasExpired = ({ expiresAt }: Silence): boolean => Date.parse(expiresAt) <= Date.now();
