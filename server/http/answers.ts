// Answers a public route within this process, as it would over HTTP.
import { withQuery, type Ask } from "@/lib/api/ask";
import { changesQuery } from "@/lib/api/changes";
import { incidentQuery, incidentsQuery } from "@/lib/api/incidents";
import { toJson } from "@/lib/api/json";
import { parseQuery } from "@/lib/api/parse-query";
import { previewQuery } from "@/lib/api/plans";
import type { FleetReader } from "@/server/queries/fleet-reader";
import type { CallerServices } from "./caller-services";
import { queryApi } from "./query-api";

/** None of these can write. */
export interface ReadServices extends Pick<CallerServices, "fleet" | "previewPlan"> {
  history: Pick<CallerServices["history"], "changes">;
  incidents: Pick<CallerServices["incidents"], "list" | "record">;
}

type Handlers = Record<string, ((request: Request) => Promise<unknown>) | undefined>;

/** The routes of the queries, and those of `others`. */
export const askFleet =
  (fleet: FleetReader, others: Handlers = {}): Ask =>
  async (path, input) => {
    const request = new Request(`http://localhost${withQuery(path, input)}`);
    const answer: unknown = (await others[path]?.(request)) ?? queryApi.routeAt(path)?.(fleet, request);
    return JSON.parse(toJson(answer)) as never;
  };

export const askServices = ({ fleet, previewPlan, history, incidents }: ReadServices): Ask =>
  askFleet(fleet, {
    "/api/v1/changes": (request) => history.changes(parseQuery(changesQuery, request)),
    "/api/v1/incidents": (request) => incidents.list(parseQuery(incidentsQuery, request)),
    "/api/v1/incidents/record": (request) => incidents.record(parseQuery(incidentQuery, request).id),
    "/api/v1/plans/preview": (request) => previewPlan(parseQuery(previewQuery, request)),
  });
