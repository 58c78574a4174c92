// One remedy on several objects. Each plan is run as if alone: its own lock, fresh guards and audit record.
import type { GroupActionRequest, GroupActionResult } from "@/lib/api/actions";
import type { Plan } from "@/lib/api/plans";
import { refusal, type Problem } from "@/lib/api/problem";
import type { Caller } from "@/server/auth/caller";
import type { ActionContext } from "./context";
import { awaitTurn } from "./group-pace";
import { planUsed, runAction, withConfirmedPlan, type Attempt } from "./run-action";

/** No `problem` means that every plan was written. */
export type GroupAttempt = GroupActionResult & { problem?: Problem };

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
      if (await context.store.plans.isUsed(issued.id)) throw planUsed();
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
