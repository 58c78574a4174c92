import type { Logger } from "pino";
import type { Action } from "@/lib/api/actions";
import type { Plan } from "@/lib/api/plans";
import type { Impersonate } from "@/server/auth/impersonation";
import type { Fleet } from "@/server/fleet/fleet";
import type { Source } from "@/server/sources/source";
import type { Store } from "@/server/store/store";

export interface ActionContext {
  fleet: Fleet;
  store: Store;
  log: Logger;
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
