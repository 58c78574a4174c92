import { withBasePath } from "@/components/paths";
import type { ViewOf, ViewRequest } from "@/server/features/queries";
import { pageUser } from "./api";
import { viewParameters } from "./view-key";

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
  /** The views that changed. The message confirms the others as they stand. */
  views: ViewUpdate[];
}

const FIRST_MESSAGE_MS = 8000;
const MISSED_HEARTBEATS = 2.5;
const CHECK_EVERY_MS = 500;

export type StreamBreak = "error" | "silence" | "gap";

interface Listeners {
  onMessage: (message: StreamMessage) => void;
  /** Called at most once. No message follows. */
  onBreak: (cause: StreamBreak) => void;
}

/** One attempt at a stream. EventSource's own retry is not used, because it gives up for good on a proxy's 502. */
export function openViewStream(requests: readonly ViewRequest[], { onMessage, onBreak }: Listeners): () => void {
  const query = `${viewParameters(requests)}&expectedUser=${encodeURIComponent(pageUser())}`;
  const source = new EventSource(withBasePath(`/api/v1/stream?${query}`));
  let sequence = 0;
  let deadline = Date.now() + FIRST_MESSAGE_MS;
  // The watchdog compares times, because a timeout would stand still while a laptop sleeps.
  const watchdog = setInterval(() => Date.now() > deadline && fail("silence"), CHECK_EVERY_MS);

  function close() {
    clearInterval(watchdog);
    source.close();
  }

  function fail(cause: StreamBreak) {
    close();
    onBreak(cause);
  }

  function receive(event: MessageEvent<string>) {
    const message = JSON.parse(event.data) as StreamMessage;
    if (message.sequence !== ++sequence) return fail("gap");
    deadline = Date.now() + message.heartbeatMs * MISSED_HEARTBEATS;
    onMessage(message);
  }

  source.addEventListener("change", receive);
  source.addEventListener("heartbeat", receive);
  source.addEventListener("error", () => fail("error"));
  return close;
}
