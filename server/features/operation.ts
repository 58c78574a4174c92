import type { Logger } from "pino";
import type { z } from "zod";
import type { Caller } from "@/server/auth/caller";
import type { Fleet } from "@/server/fleet/fleet";
import type { Store } from "@/server/store/store";

/** What the work of every feature needs. */
export interface Context {
  fleet: Fleet;
  store: Store;
  log: Logger;
}

/**
 * What an operation is given. `fleet` and `store` hold everything, so narrow what you answer to `caller.scope`. The
 * store of a GET only reads, and stops when the request is abandoned.
 */
export interface Call extends Context {
  caller: Caller;
  request: Request;
  /** Where people reach Refloat, without a trailing slash. */
  consoleUrl: string;
}

export interface Operation<Given = never, Input = never, Result = unknown> {
  /** A path under /api/internal serves Refloat's own pages, and stays out of the OpenAPI document. */
  route: `${"GET" | "POST"} /${string}`;
  summary: string;
  description?: string;
  /**
   * Who may call it. Default: anyone whom a binding names, also a viewer, so a write must call `assertOperator`.
   * "status" admits anyone who is signed in, and everyone if `auth.public` lists the status page.
   */
  access?: "signed-in" | "status" | "anyone";
  query?: z.ZodObject;
  body?: z.ZodType;
  /** The schema of a JSON answer, or the media type of the `Response` that `run` returns. */
  result?: z.ZodType | string;
  /** By status: further answers, which have no body. */
  empty?: Record<number, string>;
  /** By status: the refusals that are particular to this operation. */
  refusals?: Record<number, string>;
  /** The schema of its refusals, if they have extra fields. */
  problem?: z.ZodType;
  /** `input` is the validated query or body. To refuse, throw a `refusal`, and only before anything is stored. */
  run: (call: Given, input: Input) => Result | Response | Promise<Result | Response>;
}

/** Whether it takes an Idempotency-Key. Of the other POSTs, MCP only reads, and signing out twice does no harm. */
export const isWrite = ({ route }: Pick<Operation, "route">): boolean => route.startsWith("POST /api/");

export type ResultOfSchema<Schema> = Schema extends z.ZodType ? z.infer<Schema> : never;

/** An operation that needs a running service says so in the type of `call`, such as `Call & { history: History }`. */
export const defineOperation = <
  Route extends Operation["route"],
  Input extends z.ZodType = z.ZodObject<Record<string, never>>,
  Result extends z.ZodType | string = string,
  Given = Call,
>(
  operation: Omit<Operation, "route" | "query" | "body" | "result" | "run"> & {
    route: Route;
    query?: Input & z.ZodObject;
    body?: Input;
    result?: Result;
    run: Operation<Given, z.infer<Input>, NoInfer<ResultOfSchema<Result>>>["run"];
  },
) => operation;
