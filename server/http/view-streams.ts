import type { Logger } from "pino";
import type { ViewRequest } from "@/lib/api/views";
import { createViewFeed, type ViewSource } from "./view-feed";

export const HEARTBEAT_MS = 4000;

export interface ViewStreams {
  /** Server-sent events: every view at once, then those that change, and a heartbeat while none does. `ending` ends it, and fires when it ends. */
  open(source: ViewSource, requests: readonly ViewRequest[], ending?: AbortController): ReadableStream<Uint8Array>;
  /** Ends every stream, and any that is opened later. */
  close(): void;
}

const encoder = new TextEncoder();

/** Views that changed together travel together, so that a page never mixes two states of the fleet. */
function encodeEvent(sequence: number, views: string[]): Uint8Array {
  const now = new Date().toISOString();
  const data = `{"sequence":${sequence},"now":"${now}","heartbeatMs":${HEARTBEAT_MS},"views":[${views.join(",")}]}`;
  return encoder.encode(`event: ${views.length > 0 ? "change" : "heartbeat"}\ndata: ${data}\n\n`);
}

export function createViewStreams(log: Pick<Logger, "error">): ViewStreams {
  const waiting = new Set<() => void>();
  let closed = false;

  function open(
    source: ViewSource,
    requests: readonly ViewRequest[],
    ending = new AbortController(),
  ): ReadableStream<Uint8Array> {
    const takeChanges = createViewFeed(source, requests);
    let sequence = 0;
    let cancelled = false;
    let wake = () => {};
    const isOver = () => closed || ending.signal.aborted;
    ending.signal.addEventListener("abort", () => wake());

    /** Empty if the heartbeat falls due first, or the stream ends. */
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
            // Heartbeats would vouch for a view that no longer updates. Ending the stream makes the page say so.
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
    close() {
      closed = true;
      for (const notify of waiting) notify();
    },
  };
}
