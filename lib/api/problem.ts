/** A refusal that becomes `application/problem+json`. */
export interface Problem {
  status: number;
  title: string;
  detail: string;
}

// Pages, routes and the server each have their own copy of this module, so `instanceof` cannot tell a refusal.
export const refusal = (status: number, title: string, detail: string): Error & { problem: Problem } =>
  Object.assign(new Error(detail), { problem: { status, title, detail } });

export const problemOf = (error: unknown): Problem | undefined =>
  typeof error === "object" && error !== null && "problem" in error ? (error.problem as Problem) : undefined;

export const DATABASE_DOWN = "Database unavailable";

export const isDatabaseDown = (error: unknown): boolean => problemOf(error)?.title === DATABASE_DOWN;
