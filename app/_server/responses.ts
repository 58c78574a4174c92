import type { Problem } from "@/lib/api/problem";

const UNCACHED = { "cache-control": "no-store" };

export const jsonResponse = (body: unknown): Response => Response.json(body, { headers: UNCACHED });

export const problemResponse = (problem: Problem, headers: Record<string, string> = {}): Response =>
  Response.json(problem, {
    status: problem.status,
    headers: { ...UNCACHED, ...headers, "content-type": "application/problem+json" },
  });

export const eventStreamResponse = (events: ReadableStream<Uint8Array>): Response =>
  new Response(events, {
    headers: {
      "content-type": "text/event-stream; charset=utf-8",
      // These keep Next from compressing the stream, and nginx from buffering it.
      "cache-control": "no-store, no-transform",
      "x-accel-buffering": "no",
    },
  });
