import { z } from "zod";

const citation = z.object({
  object: z.string().describe("In the workload cluster: Kind/namespace/name, or Kind//name"),
  detail: z.string(),
});

/** What a look into a workload cluster adds to a finding or a plan. */
export const workloadEvidence = z
  .object({
    readAt: z.iso.datetime().optional(),
    notChecked: z.string().optional().describe("Why the workload cluster has not been read"),
    evidence: z.array(citation),
    omitted: z.number().optional().describe("How many more there are"),
  })
  .describe("From the workload cluster. Only where reading those is turned on");

export type WorkloadCitation = z.infer<typeof citation>;
export type WorkloadEvidence = z.infer<typeof workloadEvidence>;
