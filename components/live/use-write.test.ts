import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { DATABASE_DOWN, invalid, UNFINISHED } from "@/lib/api/problem";
import { createWriter } from "./use-write";

const LOST = () => Promise.reject(new TypeError("Failed to fetch"));
const STORED = async () => Response.json({ updated: 1 });
const refused = (problem) => async () =>
  Response.json(problem, { status: problem.status, headers: { "content-type": "application/problem+json" } });

let sent, answers, writer;
beforeEach(() => {
  [sent, answers, writer] = [[], [], createWriter("/api/v1/incidents/updates")];
  vi.useFakeTimers();
  vi.stubGlobal("document", { documentElement: { dataset: {} } });
  vi.stubGlobal("fetch", (_, { headers, body }) => {
    sent.push(`${headers["idempotency-key"]} ${body}`);
    return (answers.shift() ?? STORED)();
  });
});
afterEach(() => void vi.useRealTimers().unstubAllGlobals());

async function write(...request) {
  const outcome = writer(...request).catch((error) => error);
  await vi.runAllTimersAsync();
  return outcome;
}

test("a double click is one request, and the same words later are another", async () => {
  await Promise.all([write({ text: "a" }), write({ text: "a" })]);
  await write({ text: "a" });
  expect([sent.length, new Set(sent).size]).toEqual([2, 2]);
});

test("a request without an answer is sent again as it was", async () => {
  answers = [LOST, async () => new Response("", { status: 504 }), refused({ status: 409, title: UNFINISHED })];
  expect(await write({ text: "a" })).toEqual({ updated: 1 });
  expect([sent.length, new Set(sent).size]).toEqual([4, 1]);
});

test("one that stays in doubt is no refusal, and the next click repeats it although its time has moved on", async () => {
  answers = [LOST, ...Array(3).fill(refused({ status: 503, title: DATABASE_DOWN, detail: "Down." }))];
  expect(await write({ expiresAt: 1 }, "4 hours")).not.toHaveProperty("problem");
  expect(await write({ expiresAt: 2 }, "4 hours")).toEqual({ updated: 1 });
  expect(new Set(sent).size).toBe(1);
});

test("a refusal is final, and names no field of the API", async () => {
  answers = [refused(invalid([{ field: "endsAt", detail: "A window may last 30 days at most" }]).problem)];
  expect(await write({})).toMatchObject({ message: "A window may last 30 days at most.", problem: { status: 400 } });
  expect(sent).toHaveLength(1);
});

test.each([
  ["another write has succeeded", () => write({ type: "release" })],
  ["some minutes have passed", () => vi.advanceTimersByTime(6 * 60_000)],
])("once %s, the same click is a new write", async (_, meanwhile) => {
  answers = Array(4).fill(LOST);
  await write({ type: "take" });
  await meanwhile();
  await write({ type: "take" });
  expect(sent.at(-1)).not.toBe(sent[0]);
});
