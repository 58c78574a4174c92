import type { Logger } from "pino";
import type { Plan } from "@/lib/api/plans";
import type { Fleet } from "@/server/fleet/fleet";
import type { Source } from "@/server/sources/source";
import type { Store } from "@/server/store/store";

/** Whoever asks. A plan is bound to this name, and the audit log records it. */
export interface Caller {
  name: string;
}

export interface ActionContext {
  fleet: Fleet;
  store: Store;
  log: Logger;
  /** Asked only about live management clusters. */
  allowsWrites: (managementCluster: string) => boolean;
}

export function writesTo({ name, mode }: Source, { allowsWrites }: ActionContext): NonNullable<Plan["writes"]> {
  if (mode !== "live") return "memory";
  return allowsWrites(name) ? "live" : "off";
}
