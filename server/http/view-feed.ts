import type { ViewRequest } from "@/lib/api/views";
import type { FleetReader } from "@/server/fleet/fleet-reader";

export type ViewSource = Pick<FleetReader, "view" | "subscribe">;

// The fleet hands every caller the same object until it changes, so each view is serialised once for all clients.
const serialised = new WeakMap<object, string>();

function serialise(view: object | null): string {
  if (view === null) return "null";
  const json = serialised.get(view) ?? JSON.stringify(view);
  serialised.set(view, json);
  return json;
}

/** What one client has been sent. Each call gives the views that differ from that, as `{request, data}` in JSON. */
export function createViewFeed(source: ViewSource, requests: readonly ViewRequest[]): () => string[] {
  const sent = new Map<ViewRequest, string>();
  return () =>
    requests.flatMap((request) => {
      const json = serialise(source.view(request));
      if (sent.get(request) === json) return [];
      sent.set(request, json);
      return [`{"request":${JSON.stringify(request)},"data":${json}}`];
    });
}
