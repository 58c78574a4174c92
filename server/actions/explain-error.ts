import type { Logger } from "pino";
import { problemOf, type Problem } from "@/lib/api/problem";

/** Sources report their trouble as results, so what else is thrown on the way to a write is likely the database's. */
export function explainError(error: unknown, log: Logger): Problem {
  const problem = problemOf(error);
  if (problem) return problem;
  log.error({ err: error }, "An action could not be checked or recorded");
  const detail = "The action could not be checked or recorded, and Refloat's log has the cause";
  return { status: 503, title: "Cannot be recorded", detail };
}
