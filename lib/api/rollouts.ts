import { z } from "zod";
import { labelSelectorText } from "./label-selector";
import { precedingChanges } from "./changes";
import { pageResult } from "./paging";
import { MACHINE_STAGES, ROLLOUT_STATES, ROLLOUT_TYPES, SEVERITIES } from "./vocabulary";

export const rollout = z.object({
  managementCluster: z.string(),
  namespace: z.string(),
  cluster: z.string().describe("The cluster's name"),
  type: z.enum(ROLLOUT_TYPES),
  object: z.string().describe("What rolls out. For a topology upgrade, the Cluster"),
  state: z.enum(ROLLOUT_STATES),
  from: z.array(z.string()).describe("The versions being replaced. Empty if the version stays, or is not reported"),
  to: z.string().optional(),
  done: z.number().optional().describe("Machines that are up to date and ready. Absent where none can be seen"),
  desired: z.number().optional(),
  machines: z
    .array(z.object({ name: z.string(), stage: z.enum(MACHINE_STAGES) }))
    .describe("At most 24. Beyond that, those on the move and a sample of the rest"),
  machineCount: z.number(),
  step: z.string().describe("What it is doing, or waiting for"),
  reasons: z.array(z.string()).describe("Why Machines are being replaced, in Cluster API's own words. At most 3"),
  startedAt: z.iso.datetime().optional(),
  changes: precedingChanges.optional(),
  lastProgressAt: z.iso.datetime().optional(),
  blockedBy: z.object({ id: z.string(), severity: z.enum(SEVERITIES), summary: z.string() }).optional(),
});

export const rolloutFilter = z.object({
  state: z.enum(ROLLOUT_STATES).optional(),
  managementCluster: z.string().optional(),
  namespace: z.string().optional(),
  cluster: z.string().optional().describe("namespace/name"),
  labelSelector: labelSelectorText.optional(),
});

export const rolloutsResult = pageResult.extend({ rollouts: z.array(rollout) });

export type Rollout = z.infer<typeof rollout>;
