import type { ViewRequest } from "@/server/features/queries";
import type { ServerClock } from "./server-clock";
import { fetchView } from "./use-view";
import type { ViewCache } from "./view-cache";
import { FLEET_VIEW, viewParameters } from "./view-key";
import { openViewStream, type StreamBreak, type StreamMessage } from "./view-stream";

/**
 * `starting`: freshly rendered, and about to stream.
 * `behind`: the tab is hidden, or the stream broke once and is being reopened.
 */
export type ConnectionStatus = "starting" | "live" | "behind" | "lost";

/** Lets typing and scrolling settle before the stream is reopened for other views. */
const SETTLE_MS = 150;
const RETRY_MS = [250, 500, 1000, 2000, 3000];
const HIDDEN_POLL_MS = 30_000;

/** Keeps the views on screen current, over one stream per tab. */
export function createConnection(cache: ViewCache, clock: ServerClock) {
  const listeners = new Set<() => void>();
  let status: ConnectionStatus = "starting";
  let failures = 0;
  let streamed: ViewRequest[] | undefined;
  /** Ends whatever is under way: a stream, the wait before the next attempt, or polling. */
  let stop = () => {};

  function setStatus(next: ConnectionStatus) {
    status = next;
    for (const listener of listeners) listener();
  }

  function connect() {
    stop();
    streamed = document.hidden ? undefined : cache.shown();
    stop = streamed ? stream(streamed) : pollWhileHidden();
  }

  function stream(requests: ViewRequest[]) {
    function onMessage({ now, views, sequence }: StreamMessage) {
      const time = Date.parse(now);
      clock.set(time);
      cache.write(views, time);
      cache.confirm(requests, time);
      // A stream that breaks right after its first message must not be reopened in a tight loop.
      if (sequence > 1) failures = 0;
      setStatus("live");
    }
    return openViewStream(requests, { onMessage, onBreak });
  }

  /** A new stream starts with every view in full, so reopening is also the refetch after a gap. */
  function onBreak(cause: StreamBreak) {
    // Proxies cut healthy streams now and then, so one cut alone raises no alarm.
    setStatus(status === "live" && cause !== "silence" ? "behind" : "lost");
    streamed = undefined;
    const delay = RETRY_MS[Math.min(failures++, RETRY_MS.length - 1)] ?? 0;
    const timer = setTimeout(connect, delay * (0.75 + Math.random() / 2));
    stop = () => clearTimeout(timer);
  }

  /** Browsers allow six streams to one origin, so a hidden tab holds none. Its title must stay true all the same. */
  function pollWhileHidden() {
    let stopped = false;
    async function poll() {
      const data = await fetchView(FLEET_VIEW).catch(() => undefined);
      if (stopped) return;
      if (data) cache.write([{ request: FLEET_VIEW, data }], clock.now());
      setStatus(data ? "behind" : "lost");
    }
    if (status !== "lost") setStatus("behind");
    const timer = setInterval(() => void poll(), HIDDEN_POLL_MS);
    return () => {
      stopped = true;
      clearInterval(timer);
    };
  }

  function start() {
    let settling: ReturnType<typeof setTimeout> | undefined;
    const unsubscribe = cache.subscribe(() => {
      settling ??= setTimeout(() => {
        settling = undefined;
        if (streamed && viewParameters(streamed) !== viewParameters(cache.shown())) connect();
      }, SETTLE_MS);
    });
    document.addEventListener("visibilitychange", connect);
    connect();
    return () => {
      document.removeEventListener("visibilitychange", connect);
      clearTimeout(settling);
      unsubscribe();
      stop();
    };
  }

  return {
    start,
    status: () => status,
    currentAsOf: cache.currentAsOf,
    subscribe: (listener: () => void) => {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
  };
}
