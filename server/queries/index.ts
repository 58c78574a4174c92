// Every export of these files is a query, and its name is the name of its view.
import type { z } from "zod";
import * as check from "./check";
import * as clusters from "./clusters";
import * as findings from "./findings";
import * as maintenance from "./maintenance";
import * as moves from "./moves";
import * as overview from "./overview";
import * as providers from "./providers";
import type { Query, Values } from "./query";
import * as rollouts from "./rollouts";
import * as upgrades from "./upgrades";

const ALL = {
  ...findings,
  ...check,
  ...maintenance,
  ...clusters,
  ...rollouts,
  ...upgrades,
  ...moves,
  ...providers,
  ...overview,
};

type All = typeof ALL;
export type QueryName = keyof All;
export type InputOf<Name extends QueryName> = Parameters<All[Name]["compute"]>[1];
export type ResultOf<Name extends QueryName> = ReturnType<All[Name]["compute"]>;

/** What a page asks for. The stream sends each view again when it changes. */
export type ViewRequest = {
  [Name in QueryName]: { view: Name } & Values<All[Name]["input"]> & Values<NonNullable<All[Name]["viewInput"]>>;
}[QueryName];

export type ViewOf<Request extends ViewRequest> = ReturnType<NonNullable<All[Request["view"]]["toView"]>>;

type AnyQuery = { input: z.ZodRawShape; viewInput?: z.ZodRawShape } & Query<unknown, object | null, unknown>;

/** Without the types of each query, for the code that serves them all alike. */
export const QUERIES = ALL as unknown as Record<QueryName, AnyQuery>;
