import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { createContext, use, useEffect, useState, useSyncExternalStore, type ReactNode } from "react";
import { createConnection, type ConnectionStatus } from "./connection";
import { createServerClock } from "./server-clock";
import { createViewCache } from "./view-cache";

function createLive(renderedAt: number) {
  const client = new QueryClient({
    defaultOptions: {
      // Loopback works while the browser believes that it is offline.
      queries: { networkMode: "always", retry: false },
      // By default a mutation waits for the network, and would then fire long after the click.
      mutations: { networkMode: "always", retry: false },
    },
  });
  const clock = createServerClock(renderedAt);
  return { client, clock, connection: createConnection(createViewCache(client), clock) };
}

const LiveContext = createContext<ReturnType<typeof createLive> | undefined>(undefined);

export function LiveProvider({ renderedAt, children }: { renderedAt: number; children: ReactNode }) {
  const [live] = useState(() => createLive(renderedAt));
  useEffect(() => live.clock.start(), [live]);
  useEffect(() => live.connection.start(), [live]);
  return (
    <LiveContext value={live}>
      <QueryClientProvider client={live.client}>{children}</QueryClientProvider>
    </LiveContext>
  );
}

export function useLive() {
  const live = use(LiveContext);
  if (!live) throw new Error("This component needs a LiveProvider above it.");
  return live;
}

export function useConnectionStatus(): ConnectionStatus {
  const { connection } = useLive();
  return useSyncExternalStore(connection.subscribe, connection.status, () => "starting");
}

/** False while the page may be out of date. Nothing may then look fine. */
export function useIsCurrent(): boolean {
  const status = useConnectionStatus();
  return status === "starting" || status === "live";
}

/** Words the server's time, and renders again only when the words change. Hydration uses the time of rendering. */
export function useServerTime(word: (now: number) => string): string {
  const { clock } = useLive();
  return useSyncExternalStore(
    clock.subscribe,
    () => word(clock.now()),
    () => word(clock.renderedAt),
  );
}
