// The keys of refloat.yaml that add rules or change them.

import { z } from "zod";
import { CUSTOM_RULE_PREFIX, isCustomRule, SEVERITIES } from "@/lib/api/vocabulary";
import { sameKind } from "@/lib/kube/identity";
import { BUILT_IN_KINDS, CRD, DEPLOYMENT } from "@/lib/kube/kinds";
import { keepsStatusField } from "@/lib/kube/trim";
import { RULE_IDS } from "@/lib/rules";
import { SYMPTOMS_OF_CUSTOM } from "@/lib/rules/custom/definition";
import { duration } from "@/server/auth/settings";
import { labelSelector } from "@/server/features/status/settings";

/** A map by rule id. `loadConfig` checks that a custom rule's id is defined. */
export function byRule<Value extends z.ZodType>(value: Value) {
  const builtIn: Record<string, z.ZodOptional<Value>> = Object.fromEntries(
    RULE_IDS.map((id) => [id, value.optional()]),
  );
  return z
    .object(builtIn)
    .catchall(value.optional())
    .superRefine((map, context) => {
      const keys = Object.keys(map).filter((id) => !Object.hasOwn(builtIn, id) && !isCustomRule(id));
      if (keys.length > 0) context.addIssue({ code: "unrecognized_keys", keys });
    })
    .meta({ propertyNames: { anyOf: [{ enum: RULE_IDS }, { type: "string", pattern: `^${CUSTOM_RULE_PREFIX}` }] } });
}

const oneOrMore = <Item extends z.ZodType>(item: Item, expected: string) =>
  z
    .union([item, z.array(item).min(1)], { error: `expected ${expected}, or a list of them` })
    .transform((given) => [given].flat() as z.output<Item>[]);

const text = z.string().trim().min(1, "expected some text");

const URL_EXPECTED = "expected an http or https URL";

/** A runbook's URL is normalized, so that it holds nothing that would end a link in Slack. */
const runbook = z
  .url({ protocol: /^https?$/, error: URL_EXPECTED, abort: true })
  .transform((given) => new URL(given))
  .refine(({ username, password }) => !username && !password, `${URL_EXPECTED} without a user or password`)
  .transform(({ href }) => href.replaceAll("|", "%7C"))
  .refine((href) => href.length <= 500, `${URL_EXPECTED} of at most 500 characters`)
  .describe("Linked from the rule's findings and alerts");

export const ruleOverride = z.strictObject({
  enabled: z.boolean().optional().describe("false: it opens no finding. Clusters keep their state"),
  severity: z
    .enum(SEVERITIES)
    .optional()
    .describe("Of all its findings. At info, its symptoms are reported on their own"),
  runbook: runbook.optional(),
});

// YAML reads an unquoted False as a boolean.
const conditionStatus = z.union([z.enum(["True", "False", "Unknown"]), z.boolean()]);

const condition = z.strictObject({
  type: text,
  status: oneOrMore(conditionStatus, "True, False or Unknown").transform((list) =>
    list.map((status) => (status === true ? "True" : status === false ? "False" : status)),
  ),
  reason: oneOrMore(text, "a reason").optional().describe("Default: any"),
});

const field = z.strictObject({
  path: z
    .string()
    .regex(/^status\./, {
      error: "expected a path that begins with status. Refloat keeps little else of an object",
      abort: true,
    })
    .regex(
      /^status(\.[\w/-]+)+$/,
      "expected names joined by dots, such as status.phase. A path runs through lists without an index",
    )
    .refine((path) => keepsStatusField(path.split(".")), "Refloat drops this field when it reads an object"),
  value: oneOrMore(z.union([text, z.number(), z.boolean()]), "text, a number, true or false")
    .optional()
    .describe("Default: the field only has to be set"),
});

const match = z
  .strictObject({
    group: z
      .string()
      .regex(
        /^(apps|[a-z0-9-]+(\.[a-z0-9-]+)+)$/,
        "expected apps or the group of a custom resource, without a version, such as cluster.x-k8s.io",
      ),
    kind: z
      .string()
      .regex(/^[A-Z][A-Za-z0-9]*$/, "expected a kind, such as Machine")
      .describe("Any custom resource, Deployment or CustomResourceDefinition"),
    selector: labelSelector.optional().describe("On the object's own labels"),
    condition: condition.optional(),
    field: field.optional(),
  })
  .refine(({ condition, field }) => condition ?? field, "expected a condition or a field")
  .refine(
    // Of the other built-in kinds, Refloat keeps no status or watches only a few namespaces.
    (kind) =>
      [DEPLOYMENT, CRD].some((it) => sameKind(it, kind)) || !BUILT_IN_KINDS.some(({ group }) => group === kind.group),
    { path: ["kind"], error: "expected a custom resource, Deployment or CustomResourceDefinition" },
  );

const customRule = z.strictObject({
  id: z
    .string()
    .max(63)
    .regex(
      new RegExp(`^${CUSTOM_RULE_PREFIX}[a-z0-9]+(-[a-z0-9]+)*$`),
      `expected lower-case words that begin with "${CUSTOM_RULE_PREFIX}", such as ${CUSTOM_RULE_PREFIX}backup-failed`,
    )
    .describe(`It begins with ${CUSTOM_RULE_PREFIX}. A new id ends the rule's silences and alerts`),
  match,
  patience: duration.prefault("10m").describe("How long an object must match before it is a finding"),
  severity: z.enum(SEVERITIES).default("warning"),
  summary: text.max(200),
  advice: text.max(2000),
  runbook: runbook.optional(),
  blocking: z.boolean().default(true).describe("false: it does not make its cluster stuck, and explains nothing"),
  explains: z
    .array(z.enum(SYMPTOMS_OF_CUSTOM))
    .optional()
    .describe("The rules that fold under it. Default: rollout-stalled and unexplained, in a cluster's tree"),
  explainedBy: z.array(z.enum(RULE_IDS)).optional().describe("Further rules that it folds under"),
});

export const customRules = z.array(customRule).max(100);
