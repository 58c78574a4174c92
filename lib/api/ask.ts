// The public routes that commands and MCP tools read. It does not matter to them which process answers.
import type { z } from "zod";
import type { ChangesQuery, ChangesResult } from "./changes";
import type { CheckFilter, CheckResult } from "./check";
import type { ClusterFilter, clustersResult } from "./clusters";
import type { FindingFilter, findingsResult } from "./findings";
import type { IncidentRecord, IncidentsQuery, IncidentsResult } from "./incidents";
import type { MoveReadiness, ReadinessRequest } from "./moves";
import type { Paging } from "./paging";
import type { Plan, PreviewQuery } from "./plans";
import type { rolloutFilter, rolloutsResult } from "./rollouts";
import type { ClusterProgress, progressRequest, readinessFilter, ReadinessResult } from "./upgrades";

/** By path: a route's parameters and its answer. */
export interface Routes {
  "/api/v1/changes": [ChangesQuery, ChangesResult];
  "/api/v1/check": [CheckFilter, CheckResult];
  "/api/v1/clusters": [ClusterFilter, z.infer<typeof clustersResult>];
  "/api/v1/clusters/progress": [z.infer<typeof progressRequest>, ClusterProgress];
  "/api/v1/findings": [FindingFilter & Paging, z.infer<typeof findingsResult>];
  "/api/v1/incidents": [IncidentsQuery, IncidentsResult];
  "/api/v1/incidents/record": [{ id: string }, IncidentRecord];
  "/api/v1/moves/readiness": [ReadinessRequest, MoveReadiness];
  "/api/v1/plans/preview": [PreviewQuery, Plan];
  "/api/v1/rollouts": [z.infer<typeof rolloutFilter>, z.infer<typeof rolloutsResult>];
  "/api/v1/upgrades/readiness": [z.infer<typeof readinessFilter> & Paging, ReadinessResult];
}

/** It rejects with the route's refusal. */
export type Ask = <Path extends keyof Routes>(path: Path, input: Routes[Path][0]) => Promise<Routes[Path][1]>;

export function withQuery(path: string, input: object): string {
  const given = Object.entries(input).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]]));
  return `${path}?${new URLSearchParams(given).toString()}`;
}
