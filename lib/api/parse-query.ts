import type { z } from "zod";
import { refusal } from "./problem";

/** A repeated parameter becomes an array, so a schema that expects one value refuses it. */
export function parseQuery<Query>(schema: z.ZodType<Query>, request: Request): Query {
  const parameters = new URL(request.url).searchParams;
  const entries = [...new Set(parameters.keys())].map((name) => {
    const values = parameters.getAll(name);
    return [name, values.length === 1 ? values[0] : values] as const;
  });
  const result = schema.safeParse(Object.fromEntries(entries));
  if (result.success) return result.data;
  throw refusal(400, "Invalid query", result.error.issues.map(describeIssue).join("; "));
}

export const describeIssue = (issue: z.core.$ZodIssue): string =>
  issue.code === "unrecognized_keys" && issue.path.length === 0
    ? `${issue.keys.join(", ")}: Unknown parameter`
    : `${issue.path.join(".") || "the top level"}: ${issue.message}`;
