// What lies between two writes of a group: the wait for a goal, and the chance to stop it.
import { randomUUID } from "node:crypto";
import type { Action, StopGroupResult } from "@/lib/api/actions";
import { refusal } from "@/lib/api/problem";
import { days, seconds } from "@/lib/kube/time";
import type { Caller } from "@/server/auth/caller";
import type { ActionContext } from "./context";
import { mayRun } from "./permission";

const POLL_INTERVAL = seconds(1);
/** Longer than a plan is kept, and so than any group runs. */
const STOP_LASTS = days(2);

/** A stop is a row among the locks, so that it reaches the replica that runs the group. */
const stopOf = (group: string): string => `stop of the group ${group}`;

/** Stopping is the safe direction, so any operator of the group's first object may, and not only who began it. */
export async function stopGroup({ store, log }: ActionContext, caller: Caller, id: string): Promise<StopGroupResult> {
  const issued = await store.plans.find(id);
  if (!issued || !mayRun(caller, issued.plan)) throw refusal(404, "Not found", "There is no such group");
  const stop = { name: stopOf(id), holder: randomUUID(), actor: caller.name };
  if (await store.locks.take(stop, Date.now(), Date.now() + STOP_LASTS))
    log.info({ group: id, actor: caller.name }, "A group was asked to stop");
  return { stoppedBy: (await store.locks.find(stop.name))?.actor ?? caller.name };
}

const MISSED = {
  "still-stuck": "has not reached its goal in time",
  "came-back": "was repaired, and its fault came back",
  unknown: "cannot be seen to have reached its goal",
};

export interface Pace {
  group: string;
  /** The actions so far whose goal the group waits for. */
  awaited: readonly Action[];
  batch: number;
  isStopping: () => boolean;
}

/** Resolves once the next plan may be written. Rejects with the reason if the group must end instead. */
export async function awaitTurn({ store }: ActionContext, { group, awaited, batch, isStopping }: Pace): Promise<void> {
  for (;;) {
    if (isStopping()) throw refusal(503, "Stopping", "Refloat is stopping");
    const stop = await store.locks.find(stopOf(group));
    if (stop) throw refusal(409, "Group ended", `${stop.actor} stopped the group`);
    const outcomes = await store.followUps.outcomesOf(awaited.map(({ id }) => id));
    let underWay = 0;
    for (const { id, object } of awaited) {
      const outcome = outcomes.get(id) ?? "watching";
      if (outcome === "watching") underWay++;
      else if (outcome !== "resolved") throw refusal(409, "Goal missed", `${object} ${MISSED[outcome]}`);
    }
    if (underWay < batch) return;
    await new Promise((resolve) => setTimeout(resolve, POLL_INTERVAL));
  }
}
