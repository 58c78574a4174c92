import {
  endMaintenanceRequest,
  groupSilenceRequest,
  groupSilenceResult,
  liftRequest,
  maintenanceRequest,
  maintenanceWindow,
  silence,
  silenceRequest,
  silencesQuery,
  silencesResult,
} from "@/lib/api/silences";
import { defineOperation, type Call } from "@/server/features/operation";
import type { MaintenanceKeeper } from "./maintenance";
import type { SilenceKeeper } from "./silences";

type SilencesCall = Call & { silences: SilenceKeeper; maintenance: MaintenanceKeeper };

export const listSilences = defineOperation({
  route: "GET /api/v1/silences",
  summary: "The silences in force",
  query: silencesQuery,
  result: silencesResult,
  run: ({ silences, caller }: SilencesCall, query) => silences.list(caller, query),
});

export const createSilence = defineOperation({
  route: "POST /api/v1/silences",
  summary: "Silence a finding",
  body: silenceRequest,
  result: silence,
  refusals: { 404: "The finding is not open", 409: "It is silenced already, or worse than severity" },
  run: ({ silences, caller }: SilencesCall, request) => silences.add(caller, request),
});

export const liftSilence = defineOperation({
  route: "POST /api/v1/silences/lift",
  summary: "End a silence",
  body: liftRequest,
  result: silence,
  refusals: { 404: "The silence is not in force" },
  run: ({ silences, caller }: SilencesCall, request) => silences.lift(caller, request),
});

export const createGroupSilence = defineOperation({
  route: "POST /api/v1/silences/group",
  summary: "Silence several findings",
  description: "One that cannot be silenced is skipped. If none can, the answer is the first one's refusal.",
  body: groupSilenceRequest,
  result: groupSilenceResult,
  refusals: { 404: "The finding is not open", 409: "It is silenced already, or worse than severity" },
  run: ({ silences, caller }: SilencesCall, request) => silences.addGroup(caller, request),
});

export const createMaintenanceWindow = defineOperation({
  route: "POST /api/v1/maintenance-windows",
  summary: "Silence the findings of selected clusters for a time",
  body: maintenanceRequest,
  result: maintenanceWindow,
  refusals: { 404: "There is no such management cluster", 409: "Too many windows are planned there" },
  run: ({ maintenance, caller }: SilencesCall, request) => maintenance.add(caller, request),
});

export const endMaintenanceWindow = defineOperation({
  route: "POST /api/v1/maintenance-windows/end",
  summary: "End or cancel a maintenance window",
  body: endMaintenanceRequest,
  result: maintenanceWindow,
  refusals: { 404: "There is no such window, or it has ended" },
  run: ({ maintenance, caller }: SilencesCall, request) => maintenance.end(caller, request),
});
