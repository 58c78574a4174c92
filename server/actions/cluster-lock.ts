import { randomUUID } from "node:crypto";
import { formatDuration } from "@/lib/api/duration";
import { refusal } from "@/lib/api/problem";
import { seconds } from "@/lib/kube/time";
import type { IssuedPlan } from "@/server/store/plans";
import type { ActionContext } from "./context";

/** Longer than an API server works on a request, so that a write which got no answer is over when the lock is. */
const LOCK_TIME = seconds(90);

export interface ClusterLock {
  /** Rejects if it expired and someone else took it. */
  extend(): Promise<void>;
  release(): Promise<void>;
}

/** Its name leaves out the management cluster, so that twins share it. */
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
