import type { Logger } from "pino";
import { problemOf, type Problem } from "@/lib/api/problem";

/** Sources return their errors instead of throwing, so an exception before a write probably comes from the database. */
export function explainError(error: unknown, log: Logger): Problem {
  const problem = problemOf(error);
  if (problem) return problem;
  log.error({ err: error }, "An action could not be checked or recorded");
  const detail = "The action could not be checked or recorded, and Refloat's log has the cause";
  return { status: 503, title: "Cannot be recorded", detail };
}
