import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test, vi } from "vitest";
import { Deadline } from "./deadline";
import { ApiClient } from "./live/client/api-client";

test("it expires once, at its time, unless it is cancelled", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const [expired, cancelled] = [vi.fn(), vi.fn()];
  const deadline = new Deadline(1000, expired);
  new Deadline(1000, cancelled).cancel();
  vi.advanceTimersByTime(999);
  expect([expired.mock.calls.length, deadline.left]).toEqual([0, 100]);
  vi.advanceTimersByTime(5000);
  expect([expired.mock.calls.length, cancelled.mock.calls.length, deadline.left]).toEqual([1, 0, 0]);
});

test("a stall of our own does not time out a server that answers", async () => {
  const server = createServer((_, response) => {
    response.end("ok");
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1100);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const authenticate = async () => ({ tls: {}, headers: {}, expiresAt: Infinity });
  const client = new ApiClient(
    { name: "west", server: `http://127.0.0.1:${server.address().port}`, authenticate },
    1000,
  );
  onTestFinished(() => void [client, server].forEach((part) => part.close()));
  expect(String(await client.bytes({ path: "/readyz", deadline: 1000 }))).toBe("ok");
});
