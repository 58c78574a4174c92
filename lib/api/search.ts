import { z } from "zod";

export const objectSearch = z.object({
  text: z
    .string()
    .max(200)
    .describe("A name, or a Machine's Node, address or provider ID. A kind or a namespace may come before it"),
});

const objectMatch = z.object({
  managementCluster: z.string(),
  object: z.string().describe("Kind/namespace/name, or Kind//name"),
  group: z.string().describe("Its API group"),
  cluster: z.string().optional().describe("namespace/name, if that cluster's page lists it"),
  field: z.enum(["name", "node", "address", "providerID"]).describe("Where the text was found"),
  value: z.string().describe("Of that field"),
  exact: z.boolean().describe("The text is all of that value"),
});

export const objectSearchResult = z.object({
  objects: z
    .array(objectMatch)
    .describe("At most 8: exact matches first, and Clusters and Machines before other kinds"),
  hasMore: z.boolean(),
});

export type ObjectMatch = z.infer<typeof objectMatch>;
export type ObjectSearchResult = z.infer<typeof objectSearchResult>;
