import { z } from "zod";
import { labelSelectorText, pageResult } from "./filters";

export const moveCheck = z.object({
  id: z.string(),
  result: z.enum(["passed", "failed", "warning", "not-checked"]),
  detail: z.string(),
  accepted: z.boolean().optional().describe("It could not be made, and allowUnchecked names it"),
  finding: z.string().optional().describe("The id of the cluster's finding or pending fault that says more"),
  remedy: z
    .object({ remedy: z.string(), managementCluster: z.string(), object: z.string() })
    .optional()
    .describe("What would make it pass, where no finding offers that"),
});

export const allowUnchecked = z
  .string()
  .max(1000)
  .optional()
  .describe("The ids of checks to accept if they cannot be made, separated by commas");

export const moveReadiness = z.object({
  managementCluster: z.string(),
  namespace: z.string(),
  target: z.string().optional(),
  ready: z
    .boolean()
    .describe("Every check was made or accepted, none failed, and nothing that is needed would be left behind"),
  checks: z.array(moveCheck),
  moves: z.array(z.string()).describe("The objects that clusterctl would take"),
  leftBehind: z.array(
    z.object({
      object: z.string(),
      neededBy: z.string().optional(),
      reason: z.string(),
      cause: z.string().describe("Where the repair is"),
      remedy: z.string().optional(),
    }),
  ),
});

export const readinessRequest = z.object({
  managementCluster: z.string(),
  namespace: z.string(),
  target: z.string().optional().describe("The management cluster that it would move to"),
  allowUnchecked,
});

const presence = z.enum(["present", "deleting", "absent", "unknown"]);

const moveSide = z.object({
  role: z.enum(["source", "target"]),
  managementCluster: z.string(),
  verdict: z
    .enum(["safe", "unsafe", "whole", "undecided"])
    .describe(
      "safe: it may be resumed, if the other stays paused. whole: it lacks nothing, but an unreadable copy, or a third one, may be active. undecided: the move runs, cannot be read, or something else must be repaired first",
    ),
  faults: z.array(z.string()).describe("The first few signs that it is not whole"),
});

export const move = z.object({
  id: z.string().describe("That of its finding, once it has stopped"),
  managementCluster: z.string().describe("Of the source, or of the only visible side"),
  namespace: z.string(),
  name: z.string().describe("The cluster's"),
  state: z.enum(["stopped", "unknown", "running"]),
  step: z
    .enum(["creating", "copied", "deleting", "diverged"])
    .optional()
    .describe("The last that was seen. Absent if only one side is visible, or too little was seen to tell"),
  lastProgressAt: z.iso.datetime().optional(),
  advice: z.string(),
  sides: z.array(moveSide).describe("The visible ones, the source first"),
  objects: z
    .array(z.object({ object: z.string(), source: presence, target: presence }))
    .describe("Differences first. Empty if only one side is visible"),
});

export const moveFilter = z.object({
  managementCluster: z.string().optional().describe("Of either side"),
  namespace: z.string().optional(),
  labelSelector: labelSelectorText.optional(),
});

export const movesResult = pageResult.extend({ moves: z.array(move) });

export type ReadinessRequest = z.infer<typeof readinessRequest>;
export type MoveSide = z.infer<typeof moveSide>;
export type MoveReport = z.infer<typeof move>;
export type MoveFilter = z.infer<typeof moveFilter>;
export type MoveCheck = z.infer<typeof moveCheck>;
export type MoveReadiness = z.infer<typeof moveReadiness>;
