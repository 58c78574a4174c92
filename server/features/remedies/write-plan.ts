// Step three of a remedy, under the lock: plan again, record the intent, write.
import { randomUUID } from "node:crypto";
import { formatDuration } from "@/lib/api/duration";
import { refusal } from "@/lib/api/problem";
import { seconds } from "@/lib/kube/time";
import type { Planned } from "@/lib/remedies/plan";
import type { ImpersonatedUser, Source, WriteResult } from "@/server/sources/source";
import type { AuditRecord } from "./audit-record";
import { guardRefusal } from "./confirmation";
import { explainError, type ActionContext } from "./context";
import { CONFLICT_RETRIES, planAfresh } from "./plan-afresh";
import type { IssuedPlan } from "./tables";

/** A lock lasts longer than an API server works on a request, so that a write which got no answer is over when the lock is. */
const LOCK_TIME = seconds(90);

interface ClusterLock {
  /** Rejects if the lock expired and someone else took it. */
  extend(): Promise<void>;
  release(): Promise<void>;
}

/** Takes a cluster's lock. The lock's name leaves out the management cluster, so that twins share it. */
export async function lockCluster({ store, log }: ActionContext, issued: IssuedPlan): Promise<ClusterLock> {
  const { locks } = store;
  const lock = { name: issued.cluster ?? issued.plan.object, holder: randomUUID(), actor: issued.actor };
  if (!(await locks.take(lock, Date.now(), Date.now() + LOCK_TIME))) {
    const held = await locks.find(lock.name);
    const by = held ? ` by ${held.actor}, for at most ${formatDuration(held.expiresAt - Date.now())} more` : "";
    throw refusal(409, "Locked", `Another action holds the lock on ${lock.name}${by}`);
  }
  return {
    async extend() {
      if (!(await locks.extend(lock, Date.now() + LOCK_TIME)))
        throw refusal(409, "Locked", `Another action has taken the lock on ${lock.name}`);
    },
    release: () => locks.release(lock).catch((error: unknown) => log.warn({ err: error }, "A lock is left to expire")),
  };
}

export interface Run {
  issued: IssuedPlan;
  source: Source;
  lock: ClusterLock;
  record: AuditRecord;
  as?: ImpersonatedUser;
  isInGroup?: boolean;
}

export interface Progress {
  planned: Planned;
  /** How many steps were written. */
  written: number;
  /** The result of the last step that was tried. */
  result: WriteResult;
}

async function planAgain({ fleet }: ActionContext, { issued, record, isInGroup }: Run): Promise<Planned> {
  const { managementCluster, remedy, object, guards } = issued.plan;
  const planned = await planAfresh(fleet, { managementCluster, remedy, object }, issued.plannedAt);
  const { plan, effect } = planned;
  const dryRun = guards.filter(({ id }) => id === "dry-run");
  record.checked({ ...planned, plan: { ...plan, guards: [...plan.guards, ...dryRun] } });
  if (!plan.allowed) throw guardRefusal("Plan spoiled", "A guard now fails", plan);
  if (effect !== issued.effect)
    throw refusal(409, "Plan spoiled", "An object has changed or was re-created since the plan was shown");
  if (isInGroup && !plan.groupable)
    throw refusal(409, "One by one", "By now it concerns a control plane Machine, so confirm it by itself");
  return planned;
}

/** Stops at the first step that fails. Rejects only while nothing has been written. */
async function writeSteps(
  { log }: ActionContext,
  { source, lock, record, as }: Run,
  planned: Planned,
): Promise<Progress> {
  for (const [index, write] of planned.writes.entries()) {
    try {
      await lock.extend();
      await record.intend(index);
    } catch (error) {
      if (index === 0) throw error;
      return { planned, written: index, result: { state: "rejected", message: explainError(error, log).detail } };
    }
    const result = await source.write(write, { dryRun: false, as });
    record.mark(index, result.state === "unknown" ? undefined : result.state === "written");
    if (result.state !== "written") return { planned, written: index, result };
  }
  return { planned, written: planned.writes.length, result: { state: "written" } };
}

export async function writePlan(context: ActionContext, run: Run): Promise<Progress> {
  for (let retries = 0; ; retries++) {
    const progress = await writeSteps(context, run, await planAgain(context, run));
    // After a conflict on the first step nothing is written, so plan again. A new resourceVersion alone needs no new
    // confirmation.
    if (progress.result.state !== "conflict" || progress.written > 0 || retries === CONFLICT_RETRIES) return progress;
  }
}
