import { afterEach, beforeEach, expect, test, vi } from "vitest";
import type { StreamMessage } from "@/components/live/view-stream";
import type { ViewRequest } from "@/server/features/queries";
import { createViewStreams, HEARTBEAT_MS } from "./view-streams";

const FLEET: ViewRequest = { view: "fleet" };
const TRIAGE: ViewRequest = { view: "triage", limit: 5 };

function setUp() {
  const views: Record<string, unknown> = { fleet: { findings: 0 }, triage: { findingCount: 0 } };
  const listeners = new Set<() => void>();
  const view = vi.fn((request: ViewRequest) => views[request.view]);
  const source = {
    view,
    subscribe(listener: () => void) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
  const log = { error: vi.fn() };
  const streams = createViewStreams(log);

  function publish(changes: Record<string, unknown>) {
    Object.assign(views, changes);
    for (const listener of listeners) listener();
  }

  function connect() {
    const reader = streams.open(source, [FLEET, TRIAGE]).getReader();
    async function next() {
      const { value } = await reader.read();
      const [, event, data] = /^event: (.+)\ndata: (.+)\n\n$/.exec(new TextDecoder().decode(value)) ?? [];
      return data ? { event, ...(JSON.parse(data) as StreamMessage) } : "ended";
    }
    return { next, cancel: () => reader.cancel() };
  }

  return { streams, listeners, view, log, publish, connect };
}

beforeEach(() => void vi.useFakeTimers({ now: new Date("2026-03-01T12:00:00Z") }));
afterEach(() => void vi.useRealTimers());

test("sends every view at once, then only the one that changed", async () => {
  const { connect, publish } = setUp();
  const client = connect();
  expect(await client.next()).toEqual({
    event: "change",
    sequence: 1,
    now: "2026-03-01T12:00:00.000Z",
    heartbeatMs: HEARTBEAT_MS,
    views: [
      { request: FLEET, data: { findings: 0 } },
      { request: TRIAGE, data: { findingCount: 0 } },
    ],
  });

  const next = client.next();
  await vi.advanceTimersByTimeAsync(1);
  publish({ fleet: { findings: 1 }, triage: { findingCount: 0 } });
  expect(await next).toMatchObject({ sequence: 2, views: [{ request: FLEET, data: { findings: 1 } }] });
});

test("changes that touch no view of the client do not put off its heartbeat", async () => {
  const { connect, publish } = setUp();
  const client = connect();
  await client.next();
  const next = client.next();
  await vi.advanceTimersByTimeAsync(HEARTBEAT_MS - 1);
  publish({ fleet: { findings: 0 } });
  await vi.advanceTimersByTimeAsync(1);
  expect(await next).toMatchObject({ event: "heartbeat", sequence: 2, now: "2026-03-01T12:00:04.000Z", views: [] });
});

test("a stalled reader causes no work, and then gets only the latest state", async () => {
  const { connect, publish, view } = setUp();
  const client = connect();
  await client.next();
  view.mockClear();
  for (let findings = 1; findings <= 100; findings++) {
    publish({ fleet: { findings } });
    await vi.advanceTimersByTimeAsync(1000);
  }
  expect(view).not.toHaveBeenCalled();
  expect(await client.next()).toMatchObject({ sequence: 2, views: [{ data: { findings: 100 } }] });
});

test("serialises a view once for all clients", async () => {
  const { connect, publish } = setUp();
  const toJSON = vi.fn(() => ({ findings: 7 }));
  publish({ fleet: { toJSON } });
  await Promise.all([connect().next(), connect().next(), connect().next()]);
  expect(toJSON).toHaveBeenCalledTimes(1);
});

test("a client that leaves and a server that closes leave nothing behind", async () => {
  const { connect, streams, listeners } = setUp();
  const [leaving, staying] = [connect(), connect()];
  await Promise.all([leaving.next(), staying.next()]);
  const pending = [leaving.next(), staying.next()];
  await vi.advanceTimersByTimeAsync(1);
  expect(listeners.size).toBe(2);

  await leaving.cancel();
  streams.close();
  expect(await Promise.all([...pending, connect().next()])).toEqual(["ended", "ended", "ended"]);
  expect([listeners.size, vi.getTimerCount()]).toEqual([0, 0]);
});

test("a view that throws ends the stream instead of going quietly stale", async () => {
  const { connect, view, log } = setUp();
  const client = connect();
  await client.next();
  view.mockImplementation(() => {
    throw new Error("odd object");
  });
  expect(await client.next()).toBe("ended");
  expect(log.error).toHaveBeenCalledOnce();
});
