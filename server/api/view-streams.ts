import type { Logger } from "pino";
import { toJson } from "@/lib/api/json";
import { derived } from "@/lib/kube/memoize";
import type { ViewRequest } from "@/server/features/queries";
import type { FleetReader } from "./fleet-reader";

type ViewSource = Pick<FleetReader, "view" | "subscribe">;

export const HEARTBEAT_MS = 4000;

// The fleet hands every caller the same object until it changes, so each view is serialised once for all clients.
const serialiseOnce = derived((view: object) => toJson(view));

const serialise = (view: object | null): string => (view === null ? "null" : serialiseOnce(view));

/** What one client has been sent. Each call gives the views that differ from that, as `{request, data}` in JSON. */
function createViewFeed(source: ViewSource, requests: readonly ViewRequest[]): () => string[] {
  const sent = new Map<ViewRequest, string>();
  return () =>
    requests.flatMap((request) => {
      const json = serialise(source.view(request));
      if (sent.get(request) === json) return [];
      sent.set(request, json);
      return [`{"request":${toJson(request)},"data":${json}}`];
    });
}

const encoder = new TextEncoder();

/** Views that changed together travel together, so that a page never mixes two states of the fleet. */
function encodeEvent(sequence: number, views: string[]): Uint8Array {
  const now = new Date().toISOString();
  const data = `{"sequence":${sequence},"now":"${now}","heartbeatMs":${HEARTBEAT_MS},"views":[${views.join(",")}]}`;
  return encoder.encode(`event: ${views.length > 0 ? "change" : "heartbeat"}\ndata: ${data}\n\n`);
}

export type ViewStreams = ReturnType<typeof createViewStreams>;

export function createViewStreams(log: Pick<Logger, "error">) {
  const waiting = new Set<() => void>();
  let closed = false;

  /** Server-sent events: every view at once, then those that change, and a heartbeat while none does. `ending` ends the stream, and fires when it ends. */
  function open(source: ViewSource, requests: readonly ViewRequest[], ending = new AbortController()) {
    const takeChanges = createViewFeed(source, requests);
    let sequence = 0;
    let cancelled = false;
    let wake = () => {};
    const isOver = () => closed || ending.signal.aborted;
    ending.signal.addEventListener("abort", () => wake());

    /** The views that change next. Empty if the heartbeat falls due first, or the stream ends. */
    async function nextChanges(): Promise<string[]> {
      let heartbeatDue = false;
      const notify = () => wake();
      const unsubscribe = source.subscribe(notify);
      const heartbeat = setTimeout(() => {
        heartbeatDue = true;
        wake();
      }, HEARTBEAT_MS);
      waiting.add(notify);
      try {
        while (!isOver() && !cancelled) {
          const changes = takeChanges();
          if (changes.length > 0 || heartbeatDue) return changes;
          await new Promise<void>((resolve) => (wake = resolve));
        }
        return [];
      } finally {
        waiting.delete(notify);
        clearTimeout(heartbeat);
        unsubscribe();
      }
    }

    return new ReadableStream<Uint8Array>(
      {
        // Nothing is computed or queued until the reader asks. One that stalls gets only the latest state on its return.
        async pull(controller) {
          try {
            const changes = await nextChanges();
            if (cancelled) return;
            if (isOver()) controller.close();
            else controller.enqueue(encodeEvent(++sequence, changes));
          } catch (error) {
            // With heartbeats still coming, the page would look live. Ending the stream makes it show that it is stale.
            log.error({ err: error, requests }, "A view failed, so its stream was ended");
            ending.abort();
            controller.close();
          }
        },
        cancel() {
          cancelled = true;
          ending.abort();
        },
      },
      { highWaterMark: 0 },
    );
  }

  return {
    open,
    /** Ends every stream, and any that is opened later. */
    close() {
      closed = true;
      for (const notify of waiting) notify();
    },
  };
}
