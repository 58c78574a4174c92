import type { ActionContext } from "@/server/actions/context";
import type { RunningHistory } from "@/server/history/history";

export interface IncidentContext extends Pick<ActionContext, "fleet" | "store" | "log"> {
  history: Pick<RunningHistory, "observed" | "refreshIncidents">;
  /** Where people reach Refloat, without a trailing slash. */
  url: () => string;
}
