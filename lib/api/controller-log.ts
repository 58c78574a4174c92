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

export const controllerLog = z.discriminatedUnion("state", [
  z.object({ state: z.literal("unavailable"), reason: z.string() }),
  z.object({
    state: z.literal("read"),
    provider: z.string().optional().describe("This and pod are only for those who see the whole management cluster"),
    pod: z.string().optional(),
    since: z.iso.datetime().optional().describe("How far back the tail reaches"),
    lines: z.array(logLine).describe("Errors first, then the newest first"),
    caveats: z.array(z.string()).describe("Why lines may be missing"),
  }),
]);

export type ControllerLogQuery = z.infer<typeof controllerLogQuery>;
export type LogLine = z.infer<typeof logLine>;
export type ControllerLog = z.infer<typeof controllerLog>;
