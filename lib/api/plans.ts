import { z } from "zod";
import { workloadEvidence } from "./workloads";

export const planRequest = z.strictObject({
  managementCluster: z.string().min(1).max(1000),
  remedy: z.string().min(1).max(100),
  object: z.string().min(1).max(1000).describe("Kind/namespace/name, or Kind//name"),
});

export const previewQuery = planRequest.extend({
  managementCluster: planRequest.shape.managementCluster.optional().describe("Needed if several have the object"),
});

export const guard = z.object({
  id: z.string(),
  passed: z.boolean(),
  detail: z.string(),
  unchecked: z.boolean().optional().describe("Refloat cannot check it, so an acknowledgement stands in for it"),
  waitSeconds: z.number().optional().describe("Set if it fails only because it is too early: how long to wait"),
});

export const acknowledgement = z.object({ id: z.string(), text: z.string() });

const fields = z.record(z.string(), z.unknown());

export const step = z.object({
  description: z.string(),
  kubectl: z.string().describe("The same write, for a POSIX shell"),
  object: z.string(),
  uid: z.string().optional().describe("The write is refused unless the object still has this UID"),
  request: z.object({ method: z.enum(["PATCH", "DELETE"]), path: z.string(), contentType: z.string(), body: fields }),
  before: fields.describe("By dotted path, the fields that the step changes. Null: not set"),
  after: fields.nullable().describe("The same fields afterwards. Null if the step deletes the object"),
});

export const plan = planRequest.extend({
  id: z.string().optional().describe("From the server only: single-use, expiring, bound to the caller"),
  expiresAt: z.iso.datetime().optional(),
  title: z.string(),
  cost: z.string().describe("What it does and what it costs, in plain words"),
  verb: z.string().describe("What the confirming button says"),
  destructive: z.boolean().describe("If so, an action must repeat the object's name in confirm"),
  groupable: z
    .boolean()
    .optional()
    .describe("It may be run in a group. False if it deletes a control plane Machine, or lets that go on"),
  allowed: z.boolean().describe("Every guard passed"),
  guards: z.array(guard),
  warnings: z.array(z.string()),
  podsAtStake: workloadEvidence.optional(),
  steps: z.array(step),
  kubectlCaveat: z.string().optional().describe("Set if the steps' commands do not say which kubeconfig to use"),
  acknowledgements: z.array(acknowledgement).describe("What Refloat cannot see, and the operator must vouch for"),
  dryRun: z.enum(["passed", "failed", "not-run"]),
  lacksRights: z.boolean().optional().describe("The dry run failed only because RBAC does not grant the write"),
  writes: z
    .enum(["live", "memory", "off", "not-permitted"])
    .optional()
    .describe("From the server only: where an action would write, or why this caller cannot run one"),
});

export type PlanRequest = z.infer<typeof planRequest>;
export type PreviewQuery = z.infer<typeof previewQuery>;
export type Guard = z.infer<typeof guard>;
export type Step = z.infer<typeof step>;
export type Plan = z.infer<typeof plan>;
