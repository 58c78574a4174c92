// Every export of these files is a query, and its name is the name of its view.
import type { z } from "zod";
import type { Paging } from "@/lib/api/filters";
import * as clusters from "./clusters/queries";
import * as findings from "./findings/queries";
import * as moves from "./moves/queries";
import * as providers from "./providers/queries";
import type { Query, Values } from "./query";
import * as rollouts from "./rollouts/queries";
import * as silences from "./silences/queries";
import * as triage from "./triage/queries";

const ALL = { ...findings, ...clusters, ...rollouts, ...moves, ...providers, ...silences, ...triage };

type All = typeof ALL;
export type QueryName = keyof All;
export type InputOf<Name extends QueryName> = Parameters<All[Name]["compute"]>[1];
export type ResultOf<Name extends QueryName> = ReturnType<All[Name]["compute"]>;

/** What a page asks for. The stream sends each view again when it changes. */
export type ViewRequest = {
  [Name in QueryName]: { view: Name } & Values<All[Name]["input"]> & Values<NonNullable<All[Name]["viewInput"]>>;
}[QueryName];

export type ViewOf<Request extends { view: QueryName }> = ReturnType<NonNullable<All[Request["view"]]["toView"]>>;

/** A view by its name, without the null that stands for "not found". */
export type View<Name extends QueryName> = NonNullable<ViewOf<{ view: Name }>>;

type AnyQuery = { input: z.ZodRawShape; viewInput?: z.ZodRawShape } & Query<unknown, object | null, unknown>;

/** Without the types of each query, for the code that serves them all alike. */
export const QUERIES = ALL as unknown as Record<QueryName, AnyQuery>;

type RouteOf<Name extends QueryName> = NonNullable<All[Name]["route"]>;

/** By path: the parameters and the answer of each query's route. */
export type QueryRoutes = {
  [Name in QueryName as RouteOf<Name>["path"]]: {
    input: Values<All[Name]["input"]> & Omit<Paging, "offset">;
    result: z.infer<RouteOf<Name>["result"]>;
  };
};
