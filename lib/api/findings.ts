import { z } from "zod";
import { precedingChanges } from "./changes";
import { byClusters, pageResult, unread } from "./filters";
import { silenceMark } from "./silences";
import { CLUSTER_STATES, SEVERITIES } from "./vocabulary";
import { workloadEvidence } from "./workloads";

const evidence = z.object({
  object: z.string(),
  detail: z.string(),
  managementCluster: z.string().optional().describe("Only where the object is in another than the finding's"),
  hasCrashed: z.boolean().optional().describe("It is a provider's Pod, for which crash-log has the last lines"),
});
const remedyOffer = z.object({ remedy: z.string(), managementCluster: z.string(), object: z.string() });

export const finding = z.object({
  id: z.string().describe("Stable across restarts, replicas and reworded messages, and as Machines join or leave it"),
  rule: z.string(),
  stale: z.boolean().describe("Its evidence cannot be read just now"),
  severity: z.enum(SEVERITIES).describe("info: an advisory that blocks nothing today"),
  impact: z.string().optional().describe("What it does to the cluster, such as 0 of 3 workers up"),
  managementCluster: z.string(),
  object: z.string().describe("Where the cause is: Kind/namespace/name, or Kind//name"),
  clusters: z.array(z.string()).describe("namespace/name of each cluster that it holds up"),
  since: z.iso.datetime(),
  sinceIsLowerBound: z.boolean().optional().describe("Nothing records the start. It began at since or later"),
  returns: z.number().int().optional().describe("How often Refloat has seen it come back"),
  lastSeenAt: z.iso
    .datetime()
    .optional()
    .describe("Only while it does not show. Without clearedAt, nothing shows yet that it is over"),
  clearedAt: z.iso
    .datetime()
    .optional()
    .describe("When the objects showed that it is over. It stays open until closesAt"),
  closesAt: z.iso.datetime().optional().describe("With clearedAt: when it closes, unless it returns first"),
  summary: z.string(),
  evidence: z.array(evidence),
  advice: z.string(),
  runbook: z.string().optional().describe("The http or https URL that refloat.yaml gives its rule"),
  commands: z
    .array(z.string())
    .optional()
    .describe("kubectl commands that the advice speaks of and warns about. Refloat never runs them"),
  remedies: z.array(remedyOffer),
  symptoms: z
    .array(z.object({ rule: z.string(), object: z.string(), summary: z.string() }))
    .describe("What other rules saw, folded under this cause"),
  nonBlocking: z.boolean().optional().describe("It concerns its clusters, and does not hold them up yet"),
  dueAt: z.iso.datetime().optional().describe("Only while it is pending: when it opens, unless it clears first"),
  silence: silenceMark.optional().describe("Set while it is silenced. It is open all the same"),
  incident: z
    .object({ id: z.string(), acknowledgedBy: z.string().optional(), assignee: z.string().optional() })
    .optional()
    .describe("From a server, once it has recorded the finding"),
  changes: precedingChanges.optional(),
  workload: workloadEvidence.optional(),
});

export const findingFilter = z.object({
  ...byClusters,
  rule: z.string().optional(),
  severity: z.enum(SEVERITIES).optional(),
  state: z.enum(["open", "pending"]).optional().describe("Default: open. pending: seen, and not yet due"),
});

export const findingsResult = pageResult.extend({ findings: z.array(finding) });

export type Evidence = z.infer<typeof evidence>;
export type FindingFilter = z.infer<typeof findingFilter>;
export type Finding = z.infer<typeof finding>;

export const checkFilter = z.object({
  ...byClusters,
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
  skippedFiles: z
    .array(z.object({ file: z.string(), reason: z.string() }))
    .optional()
    .describe("The files in a dump's folder that gave no object"),
  customRules: z
    .array(
      z.object({
        rule: z.string(),
        kind: z.string(),
        objects: z.number().describe("Of that kind, in the whole management cluster"),
        selected: z.number().describe("Of those, how many its selector takes"),
        reporting: z.number().describe("Of those, how many have its condition and field, with any value"),
        matching: z.number().describe("Of those, how many match, however briefly"),
      }),
    )
    .optional(),
});

export const checkResult = z.object({
  passed: z.boolean().describe("No unsilenced finding reaches failOn, all could be read, and matchesNothing is false"),
  matchesNothing: z.boolean().describe("The filter, or the caller's scope, leaves no cluster"),
  findings: z.array(finding),
  pending: z.array(finding),
  states: z.record(z.enum(CLUSTER_STATES), z.number()).describe("How many of the matching clusters are in each"),
  sources: z.array(source),
  unread: unread.describe("Where clusters that match may be missing, or cannot be judged"),
});

export type CheckFilter = z.infer<typeof checkFilter>;
export type CheckResult = z.infer<typeof checkResult>;
