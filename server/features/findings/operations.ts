import { readFile } from "node:fs/promises";
import { z } from "zod";
import { controllerLog, controllerLogQuery, crashLog, crashLogQuery } from "@/lib/api/controller-log";
import type { Impersonate } from "@/server/auth/caller";
import { WITHHELD } from "@/server/auth/scope/scope-filter";
import { defineOperation, type Call } from "@/server/features/operation";
import { noSuchFinding, type ControllerLogs } from "./controller-logs";

type LogCall = Call & { logs: ControllerLogs; impersonate: Impersonate };

export const getControllerLog = defineOperation({
  route: "GET /api/v1/controller-log",
  summary: "What the responsible controller has logged about a finding",
  query: controllerLogQuery,
  result: controllerLog,
  refusals: { 404: "The cluster has no such finding", 429: "Other logs are being read" },
  async run({ caller, logs, impersonate }: LogCall, query) {
    if (!caller.scope.sees(query.managementCluster, query.namespace)) throw noSuchFinding();
    const log = await logs.excerpt(query, impersonate(caller, query.managementCluster));
    if (caller.scope.seesAllOf(query.managementCluster)) return log;
    // The lines are about the tenant's own cluster, but where the provider runs is not theirs to see.
    return log.state === "read"
      ? { ...log, provider: undefined, pod: undefined }
      : { ...log, reason: `The log cannot be read. ${WITHHELD}.` };
  },
});

export const getCrashLog = defineOperation({
  route: "GET /api/v1/crash-log",
  summary: "The last lines that a crashed provider wrote",
  query: crashLogQuery,
  result: crashLog,
  refusals: { 404: "There is no such finding in the caller's scope", 429: "Other logs are being read" },
  run({ caller, logs, impersonate }: LogCall, query) {
    // These lines may be about any tenant.
    if (!caller.scope.seesAllOf(query.managementCluster)) throw noSuchFinding();
    return logs.lastWords(query, impersonate(caller, query.managementCluster));
  },
});

export const getRuleReference = defineOperation({
  route: "GET /api/internal/rules",
  summary: "The manual's page on the rules, which ships in the package",
  result: z.object({ markdown: z.string() }),
  run: async ({ rulesPath }: { rulesPath: string }) => ({ markdown: await readFile(rulesPath, "utf8") }),
});
