import { z } from "zod";
import { pageQuery } from "@/lib/api/filters";
import { refusal } from "@/lib/api/problem";
import type { Operation } from "@/server/features/operation";
import { QUERIES, type QueryName } from "@/server/features/queries";
import type { FleetReader } from "./fleet-reader";

type AnyRoute = NonNullable<(typeof QUERIES)[QueryName]["route"]>;

function operationOf(name: QueryName, route: AnyRoute): Operation<{ reader: FleetReader }> {
  const { path, summary, result, notFound, notReady } = route;
  const refusals: Operation["refusals"] = {};
  if (notFound) refusals[404] = notFound.summary;
  if (notReady) refusals[503] = "A source is still being read, so an empty result would mislead";
  return {
    route: `GET ${path}`,
    summary,
    query: z.strictObject({ ...(result.shape.nextCursor ? pageQuery.shape : {}), ...QUERIES[name].input }),
    result,
    refusals,
    async run({ reader }, input) {
      await reader.prepare(name, input);
      const answer = reader.get(name, input);
      const isEmpty = !answer || ("total" in answer && answer.total === 0);
      if (isEmpty && notReady && !reader.isReady()) throw refusal(503, "Not ready", notReady);
      if (!answer) throw refusal(404, "Not found", notFound?.detail ?? "Nothing matches.");
      return Object.fromEntries(Object.entries(answer).filter(([field]) => field in result.shape));
    },
  };
}

/** The operation of each query that has a route. These need no database, so a command can answer them itself. */
export const QUERY_OPERATIONS = Object.fromEntries(
  Object.entries(QUERIES).flatMap(([name, { route }]) =>
    route ? [[route.operationId, operationOf(name as QueryName, route)]] : [],
  ),
);
