import { z } from "zod";
import { precedingChanges } from "./changes";
import { clusterId, clusterSummary } from "./clusters";
import { byClusters, labelSelectorText, pageQuery, pageResult, unread } from "./filters";
import { finding } from "./findings";
import { allowUnchecked, moveCheck } from "./moves";
import {
  MACHINE_STAGES,
  ROLLOUT_STATES,
  ROLLOUT_TYPES,
  SEVERITIES,
  TARGET_VERSION,
  UPGRADE_PHASES,
  VERDICTS,
  WAVE_FILTERS,
  WAVE_STATES,
} from "./vocabulary";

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
  ...byClusters,
});

export const rolloutsResult = pageResult.extend({ rollouts: z.array(rollout) });

export type Rollout = z.infer<typeof rollout>;

const targetVersion = z.string().regex(TARGET_VERSION, "expected a Kubernetes version, such as v1.34.2");

const clusterName = z
  .string()
  .regex(/^[^/]+\/[^/]+$/, "expected namespace/name")
  .describe("namespace/name");

const clusterSelection = z.object({
  managementCluster: z.string().optional(),
  namespace: z.string().optional(),
  cluster: clusterName.optional(),
  labelSelector: labelSelectorText.optional(),
});

export const readinessFilter = clusterSelection.extend({
  to: targetVersion.describe("The Kubernetes version to upgrade to"),
  verdict: z.enum(VERDICTS).optional(),
  allowUnchecked,
});

const clusterReadiness = clusterId.extend({
  version: z.string().optional().describe("That its control plane runs"),
  verdict: z
    .enum(VERDICTS)
    .describe(
      "ready: every check passed. blocked: one failed, or the cluster cannot be read. unchecked: none failed, but one could not be made",
    ),
  checks: z.array(moveCheck).describe("Those that apply to this cluster"),
  workloadReadAt: z.iso.datetime().optional().describe("When the workload cluster was read, if it was"),
});

export const readinessResult = pageResult.extend({
  to: z.string(),
  verdicts: z
    .record(z.enum(VERDICTS), z.number())
    .describe("How many clusters have each, whatever verdict was asked for"),
  clusters: z.array(clusterReadiness).describe("Blocked ones first"),
  unread,
  reading: z.number().describe("How many workload clusters are still being read, and so unchecked. Ask again"),
  cannotSee: z.array(z.string()).describe("What may stop an upgrade, and no check here can know"),
});

const estimate = z.object({
  expectedAt: z.iso.datetime(),
  earliestAt: z.iso.datetime(),
  latestAt: z.iso.datetime(),
  overdueAt: z.iso.datetime().describe("The estimate no longer holds if no step has been taken by then"),
  basis: z.string().describe("What was measured"),
});

const step = z.object({ name: z.string(), seconds: z.number() });

const upgradeGroup = z.object({
  object: z.string(),
  type: z.enum(["control-plane", "deployment", "pool"]),
  done: z.number().describe("Machines that run the new version and are ready"),
  desired: z.number().describe("0 where no Machine can be seen"),
  startedAt: z.iso.datetime().optional(),
  endedAt: z.iso.datetime().optional(),
});

const upgradeCore = clusterId.extend({
  from: z.array(z.string()),
  to: z.string(),
  startedAt: z.iso.datetime().optional(),
  startedBy: z.string().optional().describe("The field manager that set the version: a tool, not a person"),
  done: z.number(),
  desired: z.number(),
  groups: z.array(upgradeGroup),
  progress: z
    .array(z.object({ at: z.iso.datetime(), done: z.number() }))
    .describe("Machines done over time. At most 40 points"),
});

const upgrade = upgradeCore.extend({
  phase: z.enum(UPGRADE_PHASES),
  step: z.string().optional().describe("What it is doing, or waiting for"),
  blockedBy: rollout.shape.blockedBy,
  rollouts: z.array(rollout).describe("Of the groups that are rolling out"),
  estimate: estimate.optional(),
  whyNoEstimate: z.string().optional(),
  endedAt: z.iso.datetime().optional(),
  slowestStep: step.optional().describe("Once it has ended"),
});

export const upgradeFilter = clusterSelection.extend({
  to: targetVersion.optional(),
  phase: z.enum(UPGRADE_PHASES).optional(),
});

export const upgradesResult = pageResult.extend({
  upgrades: z.array(upgrade).describe("By target version, the newest first, and then by phase"),
  phases: z.record(z.enum(UPGRADE_PHASES), z.number()).describe("How many are in each, whatever phase was asked for"),
});

export const waveFilter = clusterSelection.extend({
  to: targetVersion.optional().describe("Default: the newest version that any cluster asks for"),
  state: z.enum(WAVE_FILTERS).optional().describe("attention: stalled or failing"),
  allowUnchecked,
});

const waveCluster = clusterSummary
  .pick({ managementCluster: true, namespace: true, name: true, version: true, workerVersion: true, dueAt: true })
  .extend({
    state: z.enum(WAVE_STATES),
    reason: z.string().describe("Its fault, its present step, or its worst check"),
    since: z.iso.datetime().optional().describe("When its error or outage began, or else its last step"),
    finding: z.string().optional().describe("The id of the finding or pending fault that reason gives"),
    nodes: z.number().describe("Its Machines that have a Node"),
    nodesDone: z.number().describe("Of those, how many run the version"),
    ...upgrade.pick({ startedAt: true, startedBy: true, endedAt: true, estimate: true, whyNoEstimate: true }).shape,
    checks: z
      .array(moveCheck)
      .optional()
      .describe("Those that do not pass, while it waits to be asked for the version"),
    workloadReadAt: clusterReadiness.shape.workloadReadAt,
  });

export const waveResult = pageResult.extend({
  to: z.string().optional().describe("Absent if none was given, and no cluster asks for one"),
  states: z.record(z.enum(WAVE_STATES), z.number()).describe("How many are in each, whatever state was asked for"),
  clusters: z.array(waveCluster).describe("Those that need a look first"),
  unread,
  ...readinessResult.pick({ reading: true, cannotSee: true }).shape,
});

const finishedUpgrade = upgradeCore.extend({
  id: z.string(),
  outcome: z
    .enum(["done", "superseded", "deleted"])
    .describe("superseded: another version was asked for first. deleted: the cluster was"),
  endedAt: z.iso.datetime(),
  seconds: z.number().optional().describe("How long it took"),
  slowestStep: step.optional(),
  labels: z.record(z.string(), z.string()).describe("Of the Cluster, when the upgrade began"),
  incidents: z
    .array(z.object({ id: z.string(), severity: z.enum(SEVERITIES), summary: z.string() }))
    .describe("That were open on the cluster meanwhile. At most 10"),
});

export const finishedQuery = pageQuery.extend({
  ...clusterSelection.shape,
  since: z.iso.datetime({ offset: true }).optional().describe("It ended at or after this time"),
  until: z.iso.datetime({ offset: true }).optional().describe("It had ended by this time"),
  limit: z.coerce.number().int().min(1).max(200).default(50),
});

export const finishedResult = pageResult.extend({
  upgrades: z.array(finishedUpgrade).describe("The last to end first"),
});

export const progressRequest = z.object({
  cluster: clusterName,
  managementCluster: z.string().optional().describe("Needed if several have the cluster"),
  to: targetVersion.optional().describe("It is not settled until its spec asks for this version"),
  allowUnchecked,
});

export const clusterProgress = z.object({
  cluster: z.string(),
  managementCluster: z.string().optional().describe("Absent while the cluster has not been seen"),
  at: z.iso.datetime().describe("The time by which it was judged"),
  state: z
    .enum(["settled", "changing", "stuck", "unchecked", "unknown"])
    .describe(
      "settled: the controllers have seen and applied the present spec, and it is healthy. unchecked: the same, but nothing shows which version some of its Nodes run",
    ),
  reason: z.string(),
  dueAt: clusterSummary.shape.dueAt,
  isDump: z.boolean().describe("A dump is never settled, because it says nothing of the present"),
  findings: z.array(finding).describe("Those that hold it up"),
  upgrade: upgrade.optional(),
});

export const progressFilter = clusterSelection.extend(progressRequest.pick({ to: true, allowUnchecked: true }).shape);

export const progressResult = pageResult.extend({ clusters: z.array(clusterProgress).describe("By name"), unread });

export const versionsResult = z.object({
  total: z.number().describe("How many versions there are"),
  versions: z
    .array(
      z.object({
        version: z.string().describe("A minor version, or unknown"),
        clusters: z.number().describe("Whose control plane runs it"),
        workers: z.number().optional().describe("The other clusters whose oldest worker runs it"),
        support: z.enum(["ended", "ending", "supported", "unknown"]).describe("ending: within 90 days"),
        endOfSupport: z.iso.date().optional(),
        source: z.enum(["kubernetes", "config"]).optional(),
      }),
    )
    .describe("The newest first"),
  source: z.object({ url: z.string(), asOf: z.iso.date() }).describe("Of the dates that Refloat ships"),
});

export const versionsFilter = clusterSelection.omit({ cluster: true });

export type ClusterSelection = z.infer<typeof clusterSelection>;
export type ClusterReadiness = z.infer<typeof clusterReadiness>;
export type ReadinessResult = z.infer<typeof readinessResult>;
export type Estimate = z.infer<typeof estimate>;
export type UpgradeGroup = z.infer<typeof upgradeGroup>;
export type Upgrade = z.infer<typeof upgrade>;
export type ClusterProgress = z.infer<typeof clusterProgress>;
export type ProgressResult = z.infer<typeof progressResult>;
export type WaveFilter = z.infer<typeof waveFilter>;
export type WaveCluster = z.infer<typeof waveCluster>;
export type WaveResult = z.infer<typeof waveResult>;
export type VersionsResult = z.infer<typeof versionsResult>;
export type FinishedUpgrade = z.infer<typeof finishedUpgrade>;
export type FinishedQuery = z.infer<typeof finishedQuery>;
export type FinishedResult = z.infer<typeof finishedResult>;
