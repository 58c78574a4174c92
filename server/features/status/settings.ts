import { z } from "zod";
import { publicUrlSchema } from "@/server/auth/settings";

/** `In` without values would select nothing. */
const requirement = z
  .strictObject({
    key: z.string().min(1),
    operator: z.enum(["In", "NotIn", "Exists", "DoesNotExist"]),
    values: z.array(z.string()).optional(),
  })
  .refine(({ operator, values = [] }) => operator !== "In" || values.length > 0, {
    message: "In needs at least one value",
    path: ["values"],
  });

export const labelSelector = z.strictObject({
  matchLabels: z.record(z.string(), z.string()).optional(),
  matchExpressions: z.array(requirement).optional(),
});

const component = z.strictObject({
  name: z.string().min(1).max(100).describe("What the page calls it"),
  selector: labelSelector.optional().describe("On the Clusters' labels. Default: every cluster"),
  managementClusters: z.array(z.string()).min(1).optional().describe("Default: all"),
  showClusters: z.boolean().optional().describe("Lists its clusters by name"),
});

export const statusSettings = z.strictObject({
  title: z.string().min(1).max(100).default("Cluster status"),
  host: z.string().min(1).default("127.0.0.1").describe("The address of its own port"),
  port: z.int().min(0).max(65535).optional().describe("A port of its own, which serves nothing else"),
  publicUrl: publicUrlSchema
    .optional()
    .describe("What stands before /status in the feed's links. Default: the address at which the feed was asked for"),
  components: z
    .array(component)
    .min(1)
    .max(50)
    .refine((list) => new Set(list.map(({ name }) => name)).size === list.length, "two components have the same name")
    .optional()
    .describe("Default: one for all clusters"),
});

export type StatusSettings = z.infer<typeof statusSettings>;
