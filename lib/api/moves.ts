import { z } from "zod";

export const moveCheck = z.object({
  id: z.string(),
  result: z.enum(["passed", "failed", "warning", "not-checked"]),
  detail: z.string(),
});

export const moveReadiness = z.object({
  managementCluster: z.string(),
  namespace: z.string(),
  target: z.string().optional(),
  ready: z.boolean().describe("No check failed, and nothing that is needed would be left behind"),
  checks: z.array(moveCheck),
  moves: z.array(z.string()).describe("The objects that clusterctl would take"),
  leftBehind: z.array(
    z.object({
      object: z.string(),
      neededBy: z.string().optional(),
      reason: z.string(),
      cause: z.string().describe("Where the repair is"),
      remedy: z.string().optional(),
    }),
  ),
});

export type MoveCheck = z.infer<typeof moveCheck>;
export type MoveReadiness = z.infer<typeof moveReadiness>;
