// One remedy on several objects. Each plan is run as if alone: its own lock, fresh guards and audit record.
import { randomUUID } from "node:crypto";
import type { Action, GroupActionRequest, GroupActionResult, StopGroupResult } from "@/lib/api/actions";
import type { Plan } from "@/lib/api/plans";
import { refusal, type Problem } from "@/lib/api/problem";
import { days, seconds } from "@/lib/kube/time";
import type { Caller } from "@/server/auth/caller";
import type { Context } from "@/server/features/operation";
import type { ActionContext } from "./context";
import { planUsed, runAction, withConfirmedPlan, type Attempt } from "./run-action";
import { mayRun } from "./scope";
import { FollowUps, Plans } from "./tables";

const POLL_INTERVAL = seconds(1);
/** A stop lasts longer than a plan is kept, and so longer than any group runs. */
const STOP_LASTS = days(2);

/** A stop is a row among the locks, so that it reaches the replica that runs the group. */
const stopOf = (group: string): string => `stop of the group ${group}`;

/** Stopping is the safe direction, so any operator of the group's first object may, and not only who began it. */
export async function stopGroup({ store, log }: Context, caller: Caller, id: string): Promise<StopGroupResult> {
  const issued = await store.table(Plans).find(id);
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

interface Pace {
  group: string;
  /** The actions so far whose goal the group waits for. */
  awaited: readonly Action[];
  batch: number;
  isStopping: () => boolean;
}

/** Resolves once the next plan may be written. Rejects with the reason if the group must end instead. */
async function awaitTurn({ store }: ActionContext, { group, awaited, batch, isStopping }: Pace): Promise<void> {
  for (;;) {
    if (isStopping()) throw refusal(503, "Stopping", "Refloat is stopping");
    const stop = await store.locks.find(stopOf(group));
    if (stop) throw refusal(409, "Group ended", `${stop.actor} stopped the group`);
    const outcomes = await store.table(FollowUps).outcomesOf(awaited.map(({ id }) => id));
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

/** No `problem` means that every plan was written. */
type GroupAttempt = GroupActionResult & { problem?: Problem };

interface Hooks {
  /** Words an attempt for the caller's scope. */
  scope: (attempt: Attempt) => Attempt;
  /** Asked before each plan, and while it waits. */
  isStopping: () => boolean;
}

function assertBelongs(plan: Plan, earlier: readonly Plan[]): void {
  if (earlier.some(({ remedy }) => remedy !== plan.remedy))
    throw refusal(409, "Not one remedy", "All plans of a group must be of the same remedy");
  if (
    earlier.some(
      ({ managementCluster, object }) => managementCluster === plan.managementCluster && object === plan.object,
    )
  )
    throw refusal(409, "Listed twice", "The group has another plan for the same object");
}

/** "This request wrote nothing" ends a refusal, and is true only of the one plan once others have been written. */
function stoppedAt(index: number, written: number, size: number, problem: Problem): Problem {
  const detail =
    written > 0 ? problem.detail.replace(/This request wrote nothing\.$/, "That plan wrote nothing.") : problem.detail;
  const before =
    written > 0 ? ` The ${written === 1 ? "one before it was" : `${written} before it were`} written.` : "";
  return { ...problem, detail: `Stopped at plan ${index + 1} of ${size}. ${detail}${before}` };
}

export async function runGroup(
  context: ActionContext,
  caller: Caller,
  { plans, batch = 1, ...terms }: GroupActionRequest,
  { scope, isStopping }: Hooks,
): Promise<GroupAttempt> {
  const [id, size, confirmedAt] = [plans[0]?.planId ?? "", plans.length, Date.now()];
  const turns = plans.map((plan, index) => ({
    request: { ...plan, ...terms },
    group: { place: { id, position: index + 1, size }, confirmedAt },
  }));
  const ids = plans.map(({ planId }) => planId);

  // Whatever is wrong with the list itself is found before anything is written.
  const checked: Plan[] = [];
  for (const [index, { request, group }] of turns.entries()) {
    const refused = await withConfirmedPlan(context, caller, request, group, async ({ issued }) => {
      assertBelongs(issued.plan, checked);
      if (await context.store.table(Plans).isUsed(issued.id)) throw planUsed();
      checked.push(issued.plan);
      return undefined;
    });
    const { action, problem } = refused ? scope(refused) : {};
    if (problem)
      return {
        actions: action ? [action] : [],
        notRun: ids.toSpliced(index, 1),
        problem: stoppedAt(index, 0, size, problem),
      };
  }

  const actions: GroupAttempt["actions"] = [];
  for (const [index, { request, group }] of turns.entries()) {
    // No controller acts on a copy in memory, so no goal would ever be reached there.
    const awaited = checked[0]?.destructive ? actions.filter(({ inMemory }) => !inMemory) : [];
    const pace = { group: id, awaited, batch, isStopping };
    // A group that ends here leaves a record on this plan, so that the audit log says why.
    const ended = await awaitTurn(context, pace).then(
      () => undefined,
      (error: Error) => withConfirmedPlan<never>(context, caller, request, group, () => Promise.reject(error)),
    );
    const { action, problem } = scope(ended ?? (await runAction(context, caller, request, group)));
    if (action) actions.push(action);
    if (problem) {
      const notRun = ids.slice(ended ? index : index + 1);
      return { actions, notRun, problem: stoppedAt(index, index, size, problem) };
    }
  }
  return { actions, notRun: [] };
}
