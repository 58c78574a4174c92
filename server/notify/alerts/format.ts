import type { Finding } from "@/lib/api/findings";
import type { AlertChange } from "./change";

export interface SendContext {
  now: number;
  /** Where people reach Refloat, without a trailing slash. */
  url: string;
}

/** The request format of one type of receiver. Each function gives the JSON body of one request. */
export interface Format {
  endpoint?(url: URL): URL;
  /** How many changes one request takes. */
  batchSize: number;
  /** For a receiver that forgets: how often it is told again what is firing. */
  repeatEvery?: number;
  /** An alert whose labels change must then be sent anew. */
  routesByLabels?: boolean;
  /** For a receiver that people read: how long changes wait after an alike one has been sent. */
  groupInterval?: number;
  defaultHeartbeat?: number;
  changes(changes: readonly AlertChange[], context: SendContext): unknown;
  heartbeat(interval: number, context: SendContext): unknown;
}

/** It names the finding, because an alert is sent whether or not the database has stored its incident yet. */
export const linkTo = ({ id, since }: Finding, url: string): string =>
  `${url}/incidents/of/${encodeURIComponent(id)}?since=${encodeURIComponent(since)}`;
