import type { Interval } from "@/lib/history/incidents/intervals";
import { minutes } from "@/lib/kube/time";
import type { Call, Context } from "@/server/features/operation";
import type { WatchSpan } from "./tables/watch-spans";

/** How far one replica may trail another in what it sees. */
export const MOST_LAG = minutes(1);

export interface HistoryContext extends Context {
  /** How long history is kept, in milliseconds. */
  retention: number;
}

/** What the running recorders offer to the operations. */
export interface History {
  /** When each management cluster was being read. */
  observed: (period: Interval) => Promise<WatchSpan[]>;
  /** Shows on the findings at once what has just been done to their incidents. */
  refreshIncidents: () => Promise<void>;
}

export type HistoryCall = Call & { history: History };
