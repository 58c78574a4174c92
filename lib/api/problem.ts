import type { z } from "zod";
import type { problem } from "./actions";

/** A refusal that becomes `application/problem+json`. */
export type Problem = z.infer<typeof problem>;

/** A form shows only the detail, because the field's name is the API's and not its label. */
export type FieldError = NonNullable<Problem["errors"]>[number];

// Pages, routes and the server each have their own copy of this module, so `instanceof` cannot tell a refusal.
export const refusal = (status: number, title: string, detail: string): Error & { problem: Problem } =>
  Object.assign(new Error(detail), { problem: { status, title, detail } });

export function invalid(errors: FieldError[], title = "Invalid body"): Error {
  const error = refusal(400, title, errors.map(({ field, detail }) => `${field}: ${detail}`).join("; "));
  error.problem.errors = errors;
  return error;
}

export const problemOf = (error: unknown): Problem | undefined =>
  typeof error === "object" && error !== null && "problem" in error ? (error.problem as Problem) : undefined;

export const DATABASE_DOWN = "Database unavailable";

export const isDatabaseDown = (error: unknown): boolean => problemOf(error)?.title === DATABASE_DOWN;

/** The titles of a 401 for a browser that has a session's cookie. `unconfirmed` ends when the provider answers again. */
export const SESSION_PROBLEMS = {
  expired: "Session expired",
  ended: "Session ended",
  unconfirmed: "Session not confirmed",
} as const;

export type SessionProblem = keyof typeof SESSION_PROBLEMS;

/** A page sends this header, and the stream's parameter `expectedUser`, so that it never acts under another name. */
export const EXPECTED_USER_HEADER = "x-refloat-expected-user";

/** A write that is sent again with the same value in this header runs once. */
export const IDEMPOTENCY_HEADER = "idempotency-key";

/** The title of the refusal of such a repeat, while the first request has no answer. */
export const UNFINISHED = "Not finished";
