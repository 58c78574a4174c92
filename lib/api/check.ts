import { z } from "zod";
import { finding } from "./findings";
import { labelSelectorText } from "./label-selector";
import { CLUSTER_STATES, SEVERITIES } from "./vocabulary";

export const checkFilter = z.object({
  managementCluster: z.string().optional(),
  namespace: z.string().optional(),
  cluster: z.string().optional().describe("namespace/name"),
  labelSelector: labelSelectorText.optional(),
  failOn: z.enum(SEVERITIES).optional().describe("The mildest finding that fails. Default: warning"),
});

const source = z.object({
  name: z.string(),
  mode: z.enum(["live", "dump", "demo"]),
  clock: z.object({ now: z.iso.datetime(), from: z.string() }).optional().describe("A dump's"),
  clockSkewSeconds: z.number().optional(),
  syncStatus: z.enum(["connecting", "connected", "partial", "lost"]),
  problem: z.string().optional(),
  notChecked: z.array(z.string()),
  clusters: z.number().describe("How many of its clusters match"),
});

export const checkResult = z.object({
  passed: z.boolean().describe("No unsilenced finding reaches failOn, all could be read, and matchesNothing is false"),
  matchesNothing: z.boolean().describe("The filter, or the caller's scope, leaves no cluster"),
  findings: z.array(finding),
  pending: z.array(finding),
  states: z.record(z.enum(CLUSTER_STATES), z.number()).describe("How many of the matching clusters are in each"),
  sources: z.array(source),
  unread: z
    .array(z.object({ managementCluster: z.string(), problem: z.string() }))
    .describe("Where clusters that match may be missing, or cannot be judged"),
});

export type CheckFilter = z.infer<typeof checkFilter>;
export type CheckResult = z.infer<typeof checkResult>;
