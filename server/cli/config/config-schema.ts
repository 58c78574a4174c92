import { z } from "zod";
import { isFields } from "@/lib/kube/fields";
import { authSchema, duration, impersonationSchema, publicUrlSchema } from "@/server/auth/settings";
import { alertSettings } from "@/server/features/alerts/settings";
import { statusSettings } from "@/server/features/status/settings";
import { endOfSupportSetting, labelsSetting, linksSetting } from "@/server/fleet/display";
import { byRule, customRules, ruleOverride } from "./rule-schema";

const patience = byRule(duration).describe(
  "By rule: how long a fault must last before it is a finding. Slow providers and hooks still get a multiple of it",
);

const metricsSettings = z.strictObject({
  host: z.string().min(1).default("127.0.0.1"),
  port: z.int().min(0).max(65535).optional().describe("Serves /metrics, /healthz and /readyz, without sign-in"),
});

const namespace = z.string().regex(/^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/, "expected the name of a namespace");

const workloadContexts = z.strictObject({
  contexts: z
    .record(z.string().regex(/^[^/]+\/[^/]+$/, "expected namespace/name"), z.string().min(1))
    .describe("By namespace/name of a cluster: the context to use in place of its Secret"),
  kubeconfig: z.string().min(1).optional().describe("That has those contexts. Default: the management cluster's"),
});

const managementCluster = z.strictObject({
  context: z.string().min(1).optional().describe("Default: the current context, or the service account in a Pod"),
  name: z.string().min(1).optional().describe("Default: the name of the context"),
  kubeconfig: z.string().min(1).optional(),
  namespaces: z.array(namespace).min(1).optional().describe("Read only these, for lack of cluster-wide rights"),
  allowWrites: z.boolean().optional().describe("Whether remedies may write to it, whatever --allow-writes says"),
  impersonate: impersonationSchema
    .optional()
    .describe("Send dry runs, writes and log reads in the name of whoever asks"),
  workloads: z
    .union([z.boolean(), workloadContexts])
    .optional()
    .describe("Whether to look into its workload clusters, whatever --workloads says"),
  patience: patience.optional(),
});

export const configSchema = z.strictObject({
  host: z.string().min(1).optional().describe("Of the console. Any but loopback needs auth. Default: 127.0.0.1"),
  port: z.int().min(0).max(65535).optional().describe("Default: 3000"),
  kubeconfig: z.string().min(1).optional().describe("For management clusters that name none"),
  dataDir: z.string().min(1).optional().describe("The folder of the database. Default: the user's data folder"),
  databaseUrl: z
    .string()
    .min(1)
    .optional()
    .describe("Of PostgreSQL, in place of SQLite. REFLOAT_DATABASE_URL overrides it"),
  managementClusters: z.array(managementCluster).default([]),
  patience: patience.default({}),
  rules: byRule(ruleOverride).default({}).describe("By rule: its runbook, its severity, and whether it is on"),
  customRules: customRules.default([]).describe("Rules of your own"),
  labels: labelsSetting.optional(),
  links: linksSetting.optional(),
  endOfSupport: endOfSupportSetting.optional(),
  retention: duration
    .prefault("90d")
    .describe("How long timelines, changes, closed incidents and finished upgrades are kept"),
  publicUrl: publicUrlSchema.optional().describe("Where people reach Refloat. Give it with auth, and only then"),
  auth: authSchema.optional(),
  status: statusSettings.prefault({}),
  alerts: alertSettings.prefault({}),
  metrics: metricsSettings.prefault({}),
});

export type Config = z.infer<typeof configSchema>;
export type ManagementClusterConfig = z.infer<typeof managementCluster>;

type JsonSchema = z.core.JSONSchema.BaseSchema;

/** Lets the schema take a key with no value for no key, as `loadConfig` does. */
function allowEmptyKeys(node: unknown): void {
  if (typeof node !== "object" || node === null) return;
  Object.values(node).forEach(allowEmptyKeys);
  const { properties = {}, required = [] } = node as JsonSchema;
  for (const [key, property] of Object.entries(properties)) {
    if (required.includes(key) || !isFields(property)) continue;
    const { description, default: fallback, ...schema } = property;
    properties[key] = { description, default: fallback, anyOf: [schema, { type: "null" }] };
  }
}

/** What refloat.yaml may hold, for editors. Draft 7 is the one that they all read. */
export function configJsonSchema(): JsonSchema {
  const schema = z.toJSONSchema(configSchema, {
    target: "draft-7",
    io: "input",
    override({ zodSchema, jsonSchema }) {
      // zod cannot see what a preprocessor accepts.
      if (Object.is(zodSchema, impersonationSchema)) Object.assign(jsonSchema, { type: ["object", "boolean"] });
    },
  });
  allowEmptyKeys(schema);
  return { title: "refloat.yaml", ...schema };
}
