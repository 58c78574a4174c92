import { z } from "zod";
import { clusterId } from "./clusters";

/** A request names a finding and never a Pod, so that the server decides whose log may be read. */
export const controllerLogQuery = z.strictObject({ ...clusterId.shape, finding: z.string().max(100) });

const logLine = z.object({
  level: z.enum(["error", "warning", "info"]),
  object: z.string(),
  message: z.string(),
  error: z.string().optional(),
  count: z.number().describe("How often it was repeated. The text is that of the last time"),
  firstAt: z.iso.datetime(),
  lastAt: z.iso.datetime(),
});

const unavailable = z.object({ state: z.literal("unavailable"), reason: z.string() });

export const controllerLog = z.discriminatedUnion("state", [
  unavailable,
  z.object({
    state: z.literal("read"),
    provider: z.string().optional().describe("This and pod are only for those who see the whole management cluster"),
    pod: z.string().optional(),
    since: z.iso.datetime().optional().describe("How far back the tail reaches"),
    lines: z.array(logLine).describe("Errors first, then the newest first"),
    caveats: z.array(z.string()).describe("Why lines may be missing"),
  }),
]);

export const crashLogQuery = controllerLogQuery.pick({ managementCluster: true, finding: true });

export const crashLog = z.discriminatedUnion("state", [
  unavailable,
  z.object({
    state: z.literal("read"),
    pod: z.string(),
    container: z.string(),
    reason: z.string().optional().describe("The kubelet's word for how the run ended, such as OOMKilled"),
    endedAt: z.iso.datetime().optional(),
    lines: z.array(z.string()).describe("Oldest first. Of a structured line, only the message and the error"),
  }),
]);

export type CrashLogQuery = z.infer<typeof crashLogQuery>;
export type CrashLog = z.infer<typeof crashLog>;
export type ControllerLogQuery = z.infer<typeof controllerLogQuery>;
export type LogLine = z.infer<typeof logLine>;
export type ControllerLog = z.infer<typeof controllerLog>;
