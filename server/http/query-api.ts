// Serves the definitions in server/queries: as public routes, as views, and in the OpenAPI document.
import { z } from "zod";
import { openApiDocument } from "@/lib/api/openapi";
import { OPERATIONS, type Operation } from "@/lib/api/operations";
import { pageQuery } from "@/lib/api/paging";
import { parseQuery } from "@/lib/api/parse-query";
import { refusal } from "@/lib/api/problem";
import { QUERIES, type QueryName, type ViewRequest } from "@/server/queries";
import type { FleetReader } from "@/server/queries/fleet-reader";

const MOST_VIEWS_PER_STREAM = 12;

const NAMED = Object.entries(QUERIES).map(([name, query]) => ({ ...query, name: name as QueryName }));

const ROUTES = NAMED.flatMap(({ name, input, route }) => {
  const paging = route?.result.shape.nextCursor ? pageQuery.shape : {};
  return route ? [{ ...route, name, query: z.strictObject({ ...paging, ...input }) }] : [];
});

const OPERATIONS_OF_QUERIES = ROUTES.map(({ operationId, path, summary, query, result, notFound, notReady }) => {
  const refusals: Operation["refusals"] = {};
  if (notFound) refusals[404] = notFound.summary;
  if (notReady) refusals[503] = "A source is still being read, so an empty result would mislead";
  return [operationId, { route: `GET ${path}`, summary, query, result, refusals } satisfies Operation] as const;
});

const VIEWS = NAMED.map(({ name, input, viewInput }) => z.object({ view: z.literal(name), ...input, ...viewInput }));

const viewAsJson = z
  .string()
  .transform((text, context): unknown => {
    try {
      return JSON.parse(text);
    } catch {
      context.addIssue("Expected JSON");
      return z.NEVER;
    }
  })
  .pipe(
    z.discriminatedUnion("view", VIEWS as [(typeof VIEWS)[number]]),
  ) as z.ZodType<unknown> as z.ZodType<ViewRequest>;

const viewQuery = z.strictObject({ view: viewAsJson });
const streamQuery = z.strictObject({
  view: z.preprocess((value) => [value].flat(), z.array(viewAsJson).max(MOST_VIEWS_PER_STREAM)).optional(),
  expectedUser: z.string().optional(),
});

function answer(route: (typeof ROUTES)[number], fleet: FleetReader, request: Request): object {
  const result = fleet.get(route.name, parseQuery(route.query, request));
  const isEmpty = !result || ("total" in result && result.total === 0);
  if (isEmpty && route.notReady && !fleet.isReady()) throw refusal(503, "Not ready", route.notReady);
  if (!result) throw refusal(404, "Not found", route.notFound?.detail ?? "Nothing matches.");
  return Object.fromEntries(Object.entries(result).filter(([field]) => field in route.result.shape));
}

export const queryApi = {
  /** What answers a `GET` of this path. Undefined if no query has that route. */
  routeAt(path: string) {
    const route = ROUTES.find((route) => route.path === path);
    return route && ((fleet: FleetReader, request: Request) => answer(route, fleet, request));
  },
  parseView: (request: Request) => parseQuery(viewQuery, request).view,
  parseViews: (request: Request) => parseQuery(streamQuery, request).view,
  openApi: () => openApiDocument({ ...Object.fromEntries(OPERATIONS_OF_QUERIES), ...OPERATIONS }),
};

export type QueryApi = typeof queryApi;
