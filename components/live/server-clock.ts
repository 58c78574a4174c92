export type ServerClock = ReturnType<typeof createServerClock>;

const TICK_MS = 1000;

/** The server's time, carried forward between messages. The browser's own clock may be wrong by hours. */
export function createServerClock(renderedAt: number) {
  const listeners = new Set<() => void>();
  let offset = renderedAt - Date.now();
  let now = renderedAt;

  function tick() {
    now = Date.now() + offset;
    for (const listener of listeners) listener();
  }

  return {
    renderedAt,
    now: () => now,
    set(serverTime: number) {
      offset = serverTime - Date.now();
      tick();
    },
    subscribe: (listener: () => void) => {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
    start() {
      const timer = setInterval(tick, TICK_MS);
      return () => clearInterval(timer);
    },
  };
}
