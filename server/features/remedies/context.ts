import type { Logger } from "pino";
import type { Action } from "@/lib/api/actions";
import type { Plan } from "@/lib/api/plans";
import { problemOf, type Problem } from "@/lib/api/problem";
import type { Impersonate } from "@/server/auth/caller";
import type { Context } from "@/server/features/operation";
import type { Source } from "@/server/sources/source";

export interface ActionContext extends Context {
  /** Asked only about live management clusters. */
  allowsWrites: (managementCluster: string) => boolean;
  impersonate?: Impersonate;
  /** Called after each attempt at a remedy. */
  onFinished?: (action: Action) => void;
}

export function writesTo({ name, mode }: Source, { allowsWrites }: ActionContext): NonNullable<Plan["writes"]> {
  if (mode !== "live") return "memory";
  return allowsWrites(name) ? "live" : "off";
}

/** Sources return their errors instead of throwing, so an exception before a write probably comes from the database. */
export function explainError(error: unknown, log: Logger): Problem {
  const problem = problemOf(error);
  if (problem) return problem;
  log.error({ err: error }, "An action could not be checked or recorded");
  const detail = "The action could not be checked or recorded, and Refloat's log has the cause";
  return { status: 503, title: "Cannot be recorded", detail };
}
