import { z } from "zod";

/** Checked as Kubernetes does. `In` without values would select nothing, and `NotIn` everything. */
const requirement = z
  .strictObject({
    key: z.string().min(1),
    operator: z.enum(["In", "NotIn", "Exists", "DoesNotExist"]),
    values: z.array(z.string()).optional(),
  })
  .superRefine(({ operator, values = [] }, context) => {
    const needsValues = operator === "In" || operator === "NotIn";
    if (needsValues === values.length > 0) return;
    const message = needsValues ? `${operator} needs at least one value` : `${operator} takes no values`;
    context.addIssue({ code: "custom", message, path: ["values"] });
  });

export const labelSelector = z.strictObject({
  matchLabels: z.record(z.string(), z.string()).optional(),
  matchExpressions: z.array(requirement).optional(),
});
