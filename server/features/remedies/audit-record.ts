import { randomUUID } from "node:crypto";
import type { ActionRequest } from "@/lib/api/actions";
import type { ActionResult } from "@/lib/api/vocabulary";
import { seconds } from "@/lib/kube/time";
import { AuditLog, type Following } from "@/server/audit/audit-log";
import { logAction, type StoredAction } from "@/server/audit/record";
import type { Caller } from "@/server/auth/caller";
import type { ActionContext } from "./context";
import { AuditBacklog, type IssuedPlan } from "./tables";

const HEARTBEAT = seconds(2);
/** After this long without a heartbeat, the process that ran an action is taken to have died. */
const SILENCE = seconds(10);

/** One attempt at a remedy, in the database and in the structured log. */
export class AuditRecord {
  private action: StoredAction;
  private isStored = false;
  private heartbeat?: NodeJS.Timeout;

  constructor(
    private readonly context: Pick<ActionContext, "store" | "log" | "onFinished">,
    caller: Caller,
    { reason = "", acknowledged = [] }: Partial<ActionRequest> = {},
    group?: StoredAction["group"],
  ) {
    this.action = {
      id: randomUUID(),
      at: new Date().toISOString(),
      actor: caller.name,
      reason: reason.trim(),
      acknowledged,
      remedy: "",
      managementCluster: "",
      object: "",
      inMemory: false,
      guards: [],
      mentions: {},
      steps: [],
      result: "running",
      detail: "It is being written.",
      ...(group && { group }),
    };
  }

  concerns(issued: IssuedPlan): void {
    const { plan, cluster } = issued;
    const { remedy, managementCluster, object, writes } = plan;
    this.action = { ...this.action, remedy, managementCluster, object, cluster, inMemory: writes === "memory" };
    this.checked(issued);
  }

  /** The guards, steps and findings as they were last seen. */
  checked({ plan, mentions, findings }: Pick<IssuedPlan, "plan" | "mentions" | "findings">): void {
    const { guards, steps, acknowledgements } = plan;
    this.action = {
      ...this.action,
      guards,
      // A finding that has closed since the plan is still what the attempt was about.
      findings: findings?.length ? findings : this.action.findings,
      acknowledgements: acknowledgements.filter(({ id }) => this.action.acknowledged.includes(id)),
      mentions: mentions?.guards,
      steps: steps.map((step) => ({ ...step, written: false })),
    };
  }

  /** `written` is undefined while it is not known whether the step was applied. */
  mark(index: number, written: boolean | undefined): void {
    const steps = this.action.steps.map((step, other) => (other === index ? { ...step, written } : step));
    this.action = { ...this.action, steps };
  }

  /** Stores that a step is about to be sent. If this rejects, do not send the step. */
  async intend(index: number): Promise<void> {
    const { store, log } = this.context;
    this.mark(index, undefined);
    try {
      if (this.isStored) await store.table(AuditLog).progress(this.action, Date.now() + SILENCE);
      else await store.table(AuditLog).add(this.action, Date.now() + SILENCE);
    } catch (error) {
      this.mark(index, false);
      throw error;
    }
    this.isStored = true;
    logAction(log, this.action);
    this.heartbeat ??= setInterval(() => {
      store
        .table(AuditLog)
        .keepAlive(this.action.id, Date.now() + SILENCE)
        .catch((error: unknown) => log.warn({ err: error }, "A running action could not be kept alive"));
    }, HEARTBEAT);
  }

  /** Never rejects, so that the caller gets the result while the database is down. The log still has the record. */
  async finish(
    result: ActionResult,
    detail: string,
    { following, ...more }: { following?: Following } & Pick<StoredAction, "lead" | "baseline"> = {},
  ): Promise<StoredAction> {
    const { store, log } = this.context;
    clearInterval(this.heartbeat);
    this.action = { ...this.action, result, detail, ...more, ...(following && { outcome: "watching" }) };
    logAction(log, this.action);
    this.context.onFinished?.(this.action);
    try {
      await store.table(AuditLog).finish(this.action, following);
    } catch (error) {
      store.table(AuditBacklog).keep(this.action, following);
      log.error({ err: error, id: this.action.id }, "An audit record could not be stored yet");
    }
    return this.action;
  }
}
