import { QueryClient, QueryObserver } from "@tanstack/react-query";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import type { ViewRequest } from "@/server/features/queries";
import { createConnection } from "./connection";
import { createServerClock } from "./server-clock";
import { viewQuery } from "./use-view";
import { createViewCache } from "./view-cache";
import { FLEET_VIEW, viewKey } from "./view-key";

const NOON = Date.parse("2026-03-01T12:00:00Z");
const TRIAGE: ViewRequest = { view: "triage", limit: 5 };

let sources: FakeEventSource[];
let page: EventTarget & { hidden: boolean };

class FakeEventSource extends EventTarget {
  open = true;
  views: unknown[];

  constructor(url: string) {
    super();
    this.views = new URLSearchParams(url.split("?")[1]).getAll("view").map((view) => JSON.parse(view));
    sources.push(this);
  }

  close() {
    this.open = false;
  }
}

const openViews = () => sources.filter(({ open }) => open).map(({ views }) => views);
const breakStream = () => sources.at(-1)?.dispatchEvent(new Event("error"));

function send(sequence: number, views: { request: ViewRequest; data: unknown }[] = []) {
  const data = JSON.stringify({ sequence, now: new Date().toISOString(), heartbeatMs: 4000, views });
  sources.at(-1)?.dispatchEvent(new MessageEvent("change", { data }));
}

function setHidden(hidden: boolean) {
  page.hidden = hidden;
  page.dispatchEvent(new Event("visibilitychange"));
}

function openTab() {
  const client = new QueryClient();
  const show = (request: ViewRequest) => new QueryObserver(client, viewQuery(request)).subscribe(() => {});
  client.setQueryData(viewKey(FLEET_VIEW), { findings: 0 });
  show(FLEET_VIEW);
  const connection = createConnection(createViewCache(client), createServerClock(NOON));
  connection.start();
  send(1, [{ request: FLEET_VIEW, data: { findings: 1 } }]);
  return { connection, show, dataOf: (request: ViewRequest) => client.getQueryData(viewKey(request)) };
}

beforeEach(() => {
  sources = [];
  page = Object.assign(new EventTarget(), { hidden: false, documentElement: { dataset: { user: "ana" } } });
  vi.useFakeTimers({ now: NOON });
  vi.stubGlobal("EventSource", FakeEventSource);
  vi.stubGlobal("document", page);
  vi.stubGlobal("fetch", async () => Response.json({ findings: 9 }));
});

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

test("one stream follows the views on screen", async () => {
  const { connection, show, dataOf } = openTab();
  expect([connection.status(), dataOf(FLEET_VIEW)]).toEqual(["live", { findings: 1 }]);

  const hide = show(TRIAGE);
  await vi.advanceTimersByTimeAsync(200);
  expect(openViews()).toEqual([[FLEET_VIEW, TRIAGE]]);

  hide();
  await vi.advanceTimersByTimeAsync(200);
  expect(openViews()).toEqual([[FLEET_VIEW]]);
});

test("a view that leaves the screen is forgotten, even if the stream still sends it", async () => {
  const { show, dataOf } = openTab();
  const hide = show(TRIAGE);
  await vi.advanceTimersByTimeAsync(200);
  expect(dataOf(TRIAGE)).toBeDefined();
  hide();
  await vi.advanceTimersByTimeAsync(1);
  expect(dataOf(TRIAGE)).toBeUndefined();
  send(1, [{ request: TRIAGE, data: { findingCount: 3 } }]);
  expect([dataOf(TRIAGE), dataOf(FLEET_VIEW)]).toEqual([undefined, { findings: 1 }]);
});

test("a slow fetch does not overwrite what the stream sent since", async () => {
  vi.stubGlobal("fetch", () => new Promise((resolve) => setTimeout(resolve, 1000, Response.json({ findingCount: 0 }))));
  const { show, dataOf } = openTab();
  show(TRIAGE);
  await vi.advanceTimersByTimeAsync(200);
  send(1, [{ request: TRIAGE, data: { findingCount: 3 } }]);
  await vi.advanceTimersByTimeAsync(2000);
  expect(dataOf(TRIAGE)).toEqual({ findingCount: 3 });
});

test("missed heartbeats lose the connection, and the data is as old as the last one", async () => {
  const { connection } = openTab();
  await vi.advanceTimersByTimeAsync(4000);
  send(2);
  await vi.advanceTimersByTimeAsync(10_000);
  expect(connection.status()).toBe("live");
  await vi.advanceTimersByTimeAsync(500);
  expect([connection.status(), connection.currentAsOf()]).toEqual(["lost", NOON + 4000]);
});

test("a gap drops the message and starts over", async () => {
  const { connection, dataOf } = openTab();
  send(3, [{ request: FLEET_VIEW, data: { findings: 2 } }]);
  expect([connection.status(), dataOf(FLEET_VIEW)]).toEqual(["behind", { findings: 1 }]);

  await vi.advanceTimersByTimeAsync(400);
  send(1, [{ request: FLEET_VIEW, data: { findings: 3 } }]);
  expect([connection.status(), dataOf(FLEET_VIEW), sources.length]).toEqual(["live", { findings: 3 }, 2]);
});

test("keeps trying for as long as the server refuses", async () => {
  const { connection } = openTab();
  for (let attempt = 0; attempt < 20; attempt++) {
    breakStream();
    await vi.advanceTimersByTimeAsync(4000);
  }
  expect([connection.status(), sources.length]).toEqual(["lost", 21]);
  send(1);
  expect(connection.status()).toBe("live");
});

test("a hidden tab holds no stream, yet keeps the count for its title true", async () => {
  const { connection, dataOf } = openTab();
  setHidden(true);
  await vi.advanceTimersByTimeAsync(31_000);
  expect([connection.status(), openViews(), dataOf(FLEET_VIEW)]).toEqual(["behind", [], { findings: 9 }]);

  vi.stubGlobal("fetch", async () => new Response("", { status: 502 }));
  await vi.advanceTimersByTimeAsync(30_000);
  expect(connection.status()).toBe("lost");

  setHidden(false);
  send(1);
  expect([connection.status(), openViews()]).toEqual(["live", [[FLEET_VIEW]]]);
});
