import { z } from "zod";
import { pageResult } from "./filters";
import { finding } from "./findings";
import { moveCheck } from "./moves";

const health = z.enum(["running", "down", "unknown"]);

const findingMark = finding.pick({
  id: true,
  severity: true,
  summary: true,
  stale: true,
  object: true,
  remedies: true,
});

const webhookService = z.object({
  service: z.string().optional().describe("Absent for webhooks that are reached by URL"),
  types: z.array(z.enum(["conversion", "admission"])),
  state: health.describe("running: it has a ready endpoint, and no read has failed on it"),
});

const provider = z.object({
  managementCluster: z.string(),
  namespace: z.string(),
  name: z.string().describe("The value of the provider label"),
  version: z.string().optional().describe("In clusterctl's inventory"),
  state: health,
  deployments: z.array(
    z.object({
      object: z.string(),
      imageTag: z.string().optional(),
      desired: z.number(),
      available: z.number(),
      electsLeader: z.boolean(),
      leader: z.string().optional().describe("The Pod that holds the Lease"),
    }),
  ),
  webhooks: z.array(webhookService),
  clusters: z
    .array(z.string())
    .describe("namespace/name of those that use one of its kinds, the worst first. At most 50"),
  clusterCount: z.number(),
  findings: z.array(findingMark),
});

export const providerReport = z.object({
  managementCluster: z.string(),
  providers: z.array(provider),
  findings: z.array(findingMark).describe("About providers, webhooks and stored versions, and not listed above"),
  unreadableKinds: z.array(z.object({ kind: z.string(), namespace: z.string().optional(), problem: z.string() })),
  notChecked: z.array(z.string()),
  upgrade: z.object({
    state: z.enum(["ready", "blocked", "unknown"]).describe("unknown: no check failed, and not all could be made"),
    checks: z.array(moveCheck),
  }),
});

export const providersResult = pageResult.extend({ managementClusters: z.array(providerReport) });

export type ProviderHealth = z.infer<typeof health>;
export type FindingMark = z.infer<typeof findingMark>;
export type Provider = z.infer<typeof provider>;
export type ProviderReport = z.infer<typeof providerReport>;
