import { z } from "zod";
import { labelSelectorText, pageQuery, pageResult } from "./filters";
import { finding } from "./findings";
import { acknowledgement, guard, step } from "./plans";
import { ACTION_OUTCOMES, ACTION_RESULTS, LONGEST_REASON, MOST_IN_A_GROUP } from "./vocabulary";

export const actionRequest = z.strictObject({
  planId: z.string().max(200),
  reason: z.string().max(LONGEST_REASON).default(""),
  confirm: z.string().max(1000).optional().describe("The object's name. Needed for a destructive plan"),
  acknowledged: z
    .array(z.string().max(100))
    .max(20)
    .default([])
    .describe("The id of each of the plan's acknowledgements"),
});

export const groupActionRequest = actionRequest.pick({ reason: true }).extend({
  plans: z
    .array(actionRequest.pick({ planId: true, acknowledged: true }))
    .min(1)
    .max(MOST_IN_A_GROUP)
    .describe("Of one remedy, in the order in which to run them"),
  confirm: z
    .string()
    .max(1000)
    .optional()
    .describe('The remedy and the number of plans, as in "skip-drain 40". Needed for destructive plans'),
  batch: z
    .int()
    .min(1)
    .max(MOST_IN_A_GROUP)
    .optional()
    .describe("For destructive plans: how many may be on the way to their goal at once. Default: 1"),
});

export const stopGroupRequest = z.strictObject({
  id: z.string().max(200).describe("The group's id, which is that of its first plan"),
});

export const stopGroupResult = z.object({ stoppedBy: z.string().describe("Whoever asked first") });

const milestone = z.object({ description: z.string(), done: z.boolean() });

/** One record of the audit log. */
export const action = z.object({
  id: z.string(),
  at: z.iso.datetime(),
  actor: z.string(),
  reason: z.string(),
  remedy: z.string().describe("This and the next two are empty if the plan id was unknown"),
  managementCluster: z.string(),
  object: z.string(),
  cluster: z.string().optional().describe("namespace/name"),
  inMemory: z.boolean().describe("It changed only the copy of a dump or of the demo"),
  guards: z.array(guard),
  acknowledged: z.array(z.string()),
  acknowledgements: z.array(acknowledgement).optional().describe("The sentences that the actor vouched for"),
  findings: z
    .array(finding.pick({ id: true, rule: true, managementCluster: true, object: true, summary: true, evidence: true }))
    .optional()
    .describe("The findings that offered the remedy, as they were at the time"),
  steps: z.array(step.extend({ written: z.boolean().optional().describe("Absent: not known") })),
  result: z.enum(ACTION_RESULTS),
  detail: z.string().describe("The result in one sentence"),
  outcome: z.enum(ACTION_OUTCOMES).optional().describe("resolved: the remedy's goal was reached"),
  progress: z.array(milestone).optional().describe("The steps from the write to that goal, as last seen"),
  until: z.iso.datetime().optional().describe("For a silence: when it expires"),
  outcomeAt: z.iso.datetime().optional(),
  group: z
    .object({ id: z.string().describe("That of its first plan"), position: z.int().describe("From 1"), size: z.int() })
    .optional()
    .describe("Set if it was confirmed together with others"),
});

export const groupActionResult = z.object({
  actions: z.array(action).describe("The audit record of each plan that was tried or stopped, in order"),
  notRun: z.array(z.string()).describe("The ids of the plans that were not tried"),
});

export const problem = z.object({
  status: z.int(),
  title: z.string(),
  detail: z.string(),
  errors: z
    .array(z.object({ field: z.string(), detail: z.string() }))
    .optional()
    .describe("With a 400: what is wrong with each field"),
});

/** The answer to an action that was not written in full. */
export const actionProblem = problem.extend({ action: action.optional().describe("The attempt's audit record") });

export const groupActionProblem = problem.extend(groupActionResult.partial().shape);

export const actionFilter = z.strictObject({
  id: z.string().optional(),
  managementCluster: z.string().optional(),
  cluster: z.string().optional().describe("namespace/name"),
  labelSelector: labelSelectorText.optional(),
  remedy: z.string().optional(),
  actor: z.string().optional(),
  result: z.enum(ACTION_RESULTS).optional(),
  search: z.string().max(200).optional().describe("Text in the object, the actor, the reason or the detail"),
});

export const actionsQuery = pageQuery.extend(actionFilter.shape);
export const actionsResult = pageResult.extend({ actions: z.array(action) });

export type Milestone = z.infer<typeof milestone>;
export type ActionRequest = z.infer<typeof actionRequest>;
export type GroupActionRequest = z.infer<typeof groupActionRequest>;
export type StopGroupResult = z.infer<typeof stopGroupResult>;
export type GroupActionResult = z.infer<typeof groupActionResult>;
export type Action = z.infer<typeof action>;
export type ActionFilter = z.infer<typeof actionFilter>;
export type ActionsQuery = z.infer<typeof actionsQuery>;
export type ActionsResult = z.infer<typeof actionsResult>;
export type ActionProblem = z.infer<typeof actionProblem>;
