import { z } from "zod";
import { isFields } from "@/lib/kube/fields";
import { impersonationSchema } from "@/server/auth/settings";
import { configSchema } from "./config-schema";

type JsonSchema = z.core.JSONSchema.BaseSchema;

/** As `loadConfig` does, it takes a key with no value for no key. */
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
