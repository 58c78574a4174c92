import { z } from "zod";

export const metricsSettings = z.strictObject({
  host: z.string().min(1).default("127.0.0.1"),
  port: z.int().min(0).max(65535).optional().describe("Serves /metrics, /healthz and /readyz, without sign-in"),
});
