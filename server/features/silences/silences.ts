import { isDeepStrictEqual } from "node:util";
import type { SILENCE_LABELS } from "@/lib/api/action-labels";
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
import { clustersMatcher } from "@/lib/lists/labels";
import { matches, page } from "@/lib/lists/paging";
import { assignSilences, madeFor, whyOutgrown, type SilenceMap } from "@/lib/silences/silences";
import { bareRecord, logAction, type StoredAction } from "@/server/audit/record";
import { assertOperator, type Caller } from "@/server/auth/caller";
import { scopeFinding } from "@/server/auth/scope/findings";
import { ScopeFilter } from "@/server/auth/scope/scope-filter";
import type { Context } from "@/server/features/operation";
import { Scheduler, SerialQueue } from "@/server/fleet/scheduler";
import type { SourceKeys } from "@/server/store/table";
import { newSilence } from "./requests";
import { scopeSilence } from "./scope";
import { SilenceTable } from "./tables";

interface SilenceChange {
  what: keyof typeof SILENCE_LABELS;
  actor: string;
  reason: string;
  /** The start of the record's detail, such as "Lifted early". The finding's summary follows it. */
  lead: string;
}

/** The audit log's record of a silence that begins or ends. */
function silenceRecord(keys: SourceKeys, silence: Silence, { what, actor, reason, lead }: SilenceChange): StoredAction {
  const { managementCluster, object, cluster, clusterIds, summary } = silence;
  return bareRecord({
    actor,
    reason,
    remedy: what,
    ...keys.of(managementCluster),
    object,
    cluster,
    clusterIds,
    until: what === "silence" ? silence.expiresAt : undefined,
    detail: `${lead}: ${summary}`,
    lead,
  });
}

const INTERVAL = seconds(1);

/** Keeps the fleet's silences equal to the database's, which other replicas change too. */
export class SilenceKeeper {
  private inForce: Silence[] = [];
  private readonly queue = new SerialQueue();
  private readonly scheduler: Scheduler;
  private readonly table: SilenceTable;

  constructor(private readonly context: Context) {
    this.scheduler = new Scheduler(context.fleet, context.log);
    this.table = context.store.table(SilenceTable);
  }

  /** Also succeeds on a database that cannot record the end of a silence. */
  async start(): Promise<void> {
    // A silence expires on time even while the database does not answer.
    this.scheduler.repeat("Silences could not expire", { every: INTERVAL }, () => this.publish(this.inForce));
    this.scheduler.repeat("Silences could not be read", { every: INTERVAL, atOnce: true }, () => this.refresh());
    await this.scheduler.finish();
  }

  async stop(): Promise<void> {
    await this.scheduler.stop();
    await this.queue.finish();
  }

  list(caller: Caller, query: SilencesQuery): SilencesResult {
    const filter = this.filterOf(caller);
    const isSelected = clustersMatcher(this.context.fleet.diagnosis, query.labelSelector);
    const matching = [...this.assign(this.inForce).values()]
      .filter(({ managementCluster, object }) => caller.scope.seesObject(managementCluster, object))
      .map((silence) => scopeSilence(filter, silence))
      .filter((silence) => matches(silence, query, "managementCluster", "namespace") && isSelected(madeFor(silence)));
    const { rows, total, nextCursor } = page(matching, query);
    return { silences: rows, total, nextCursor };
  }

  async add(caller: Caller, request: SilenceRequest): Promise<Silence> {
    await this.refresh();
    const silence = await this.create(caller, request);
    await this.showChange();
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
    await this.showChange();
    return { silences, skipped: refused.map(({ findingId, error }) => ({ findingId, detail: error.message })) };
  }

  async lift(caller: Caller, { id, reason }: LiftRequest): Promise<Silence> {
    const stored = (await this.table.all()).find(
      (silence) => silence.id === id && caller.scope.seesObject(silence.managementCluster, silence.object),
    );
    if (stored) assertOperator(caller, stored);
    const change = { what: "end-silence", actor: caller.name, reason, lead: "Lifted early" } as const;
    if (!stored || !(await this.end(stored, change)))
      throw refusal(404, "No such silence", "No silence in force has this id. It may have ended.");
    await this.showChange();
    return scopeSilence(this.filterOf(caller), stored);
  }

  private async create(caller: Caller, request: SilenceRequest): Promise<Silence> {
    const { fleet, store, log } = this.context;
    const finding = fleet.diagnosis.findings().find(({ id }) => id === request.findingId);
    const isSeen = finding && scopeFinding(fleet.diagnosis, this.filterOf(caller), finding);
    const silence = newSilence(caller, request, isSeen && finding, fleet.diagnosis, Date.now());
    const lead = `Silenced until ${silence.expiresAt}`;
    const record = silenceRecord(store.keys, silence, {
      what: "silence",
      actor: caller.name,
      reason: silence.reason,
      lead,
    });
    if (this.assign(this.inForce).has(silence.findingId) || !(await this.table.add(silence, record)))
      throw refusal(409, "Already silenced", "This finding is silenced already. Lift that silence first.");
    logAction(log, record);
    return scopeSilence(this.filterOf(caller), silence);
  }

  private filterOf({ scope }: Caller): ScopeFilter {
    return new ScopeFilter(scope, this.context.fleet.sources);
  }

  private assign(silences: readonly Silence[]): SilenceMap {
    return assignSilences(silences, this.context.fleet.diagnosis.findings());
  }

  /** The change is stored, so a failure to read it back must not fail its request. The next refresh shows it. */
  private showChange(): Promise<void> {
    return this.refresh().catch(() => undefined);
  }

  private refresh(): Promise<void> {
    return this.queue.take(async () => {
      const all = await this.table.all();
      const findings = new Map(all.length > 0 ? this.context.fleet.diagnosis.findings().map((it) => [it.id, it]) : []);
      const over = [...this.assign(all).values()].flatMap((silence) => {
        const finding = findings.get(silence.findingId);
        const reason = hasExpired(silence)
          ? `It expired at ${silence.expiresAt}`
          : finding && whyOutgrown(finding, silence);
        return reason ? { silence, reason } : [];
      });
      const ended = new Set(over.map(({ silence }) => silence.id));
      try {
        for (const { silence, reason } of over)
          await this.end(silence, { what: "end-silence", actor: "Refloat", reason, lead: "No longer silenced" });
      } finally {
        this.publish(all.filter(({ id }) => !ended.has(id)));
      }
    });
  }

  private async end(stored: Silence, change: SilenceChange): Promise<boolean> {
    const record = silenceRecord(this.context.store.keys, stored, change);
    const hasEnded = await this.table.end(stored.id, record);
    if (hasEnded) logAction(this.context.log, record);
    return hasEnded;
  }

  private publish(silences: Silence[]): void {
    const lasting = silences.filter((silence) => !hasExpired(silence));
    if (isDeepStrictEqual(lasting, this.inForce)) return;
    this.inForce = lasting;
    this.context.fleet.records.set({ silences: lasting });
  }
}

const hasExpired = ({ expiresAt }: Silence): boolean => Date.parse(expiresAt) <= Date.now();
