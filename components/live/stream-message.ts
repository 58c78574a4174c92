import type { ViewOf, ViewRequest } from "@/server/queries";

export interface ViewUpdate {
  request: ViewRequest;
  data: ViewOf<ViewRequest>;
}

/** The data of a `change` or `heartbeat` event of /api/v1/stream. */
export interface StreamMessage {
  /** Counts from 1 on each connection. */
  sequence: number;
  /** The server's time. */
  now: string;
  /** The longest that the server stays silent. */
  heartbeatMs: number;
  /** Those that changed. The rest are confirmed as they stand. */
  views: ViewUpdate[];
}
