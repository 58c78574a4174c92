// Every export of these files is an operation, and its name is its id in the OpenAPI document.
import type { z } from "zod";
import * as account from "./account/operations";
import * as findings from "./findings/operations";
import * as history from "./history/operations";
import type { ResultOfSchema } from "./operation";
import type { QueryRoutes } from "./queries";
import * as remedies from "./remedies/operations";
import * as rollouts from "./rollouts/operations";
import * as silences from "./silences/operations";
import * as status from "./status/operations";
import * as triage from "./triage/operations";

export const FEATURE_OPERATIONS = {
  ...findings,
  ...triage,
  ...history,
  ...rollouts,
  ...remedies,
  ...silences,
  ...account,
  ...status,
};

type Defined = (typeof FEATURE_OPERATIONS)[keyof typeof FEATURE_OPERATIONS];

type RoutesOf<Method extends string> = {
  [It in Defined as It["route"] extends `${Method} ${infer Path}` ? Path : never]: {
    input: z.input<NonNullable<It["body"]>>;
    result: ResultOfSchema<It["result"]>;
  };
};

/** By path: the input and the result of each route. The browser, the commands and the MCP tools go by these types. */
export type Reads = QueryRoutes & RoutesOf<"GET">;
export type Writes = RoutesOf<"POST">;

/** Reads a route, from this process or from a remote Refloat. It rejects with the route's refusal. */
export type Ask = <Path extends keyof Reads>(path: Path, input: Reads[Path]["input"]) => Promise<Reads[Path]["result"]>;
