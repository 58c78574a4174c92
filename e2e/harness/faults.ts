import type { Fault, Matcher } from "./fault-proxy";

export const about =
  (resource: string): Matcher =>
  (request) =>
    request.resource === resource;

export const watchOf =
  (resource: string): Matcher =>
  (request) =>
    request.resource === resource && request.isWatch;

export const listOf =
  (resource: string): Matcher =>
  (request) =>
    request.resource === resource && !request.isWatch;

const status = (code: number, message: string) => ({ apiVersion: "v1", kind: "Status", code, message });

export const reply = (code: number, body: string, headers = {}): Fault => ({
  answer: (response) => response.writeHead(code, headers).end(body),
});

export const refuse = (code: number, message: string, retryAfterSeconds?: number): Fault =>
  reply(code, JSON.stringify(status(code, message)), retryAfterSeconds ? { "retry-after": retryAfterSeconds } : {});

export const expireWatch = reply(
  200,
  `${JSON.stringify({ type: "ERROR", object: status(410, "too old resource version: 1 (2)") })}\n`,
);

export const closeAtOnce = reply(200, "");

/** As when a firewall drops packets. */
export const hang: Fault = { answer: () => {}, freezes: true };

export const insideEvent = (chunk: Buffer): number => chunk.length >> 1;

/** The first UTF-8 continuation byte, or -1. */
export const insideCharacter = (chunk: Buffer): number => chunk.findIndex((byte) => byte >> 6 === 0b10);

/** Sends a chunk up to an offset. Then it resets the stream, ends it in good order, or sends the rest by itself. */
export const splitAt = (offsetIn: (chunk: Buffer) => number, then: "reset" | "end" | "continue"): Fault => ({
  relay(chunk, response) {
    const offset = offsetIn(chunk);
    if (offset <= 0 || response.writableEnded) return false;
    response.write(chunk.subarray(0, offset));
    if (then === "continue") response.write(chunk.subarray(offset));
    else if (then === "end") response.on("error", () => {}).end();
    else {
      response.uncork();
      response.socket?.destroySoon();
    }
    return true;
  },
});
