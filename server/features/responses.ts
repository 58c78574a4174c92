import { toJson } from "@/lib/api/json";
import type { Problem } from "@/lib/api/problem";

const UNCACHED = { "cache-control": "no-store" };

export const jsonResponse = (body: unknown): Response =>
  new Response(toJson(body), { headers: { ...UNCACHED, "content-type": "application/json" } });

export const problemResponse = <Refusal extends Problem>(
  problem: Refusal,
  headers: Record<string, string> = {},
): Response =>
  new Response(toJson(problem), {
    status: problem.status,
    headers: {
      ...UNCACHED,
      ...headers,
      ...(problem.status === 401 && { "www-authenticate": 'Bearer realm="Refloat"' }),
      "content-type": "application/problem+json",
    },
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

export const markdownResponse = (markdown: string, fileName: string): Response =>
  new Response(markdown, {
    headers: {
      ...UNCACHED,
      "content-type": "text/markdown; charset=utf-8",
      "content-disposition": `attachment; filename="${fileName}"`,
    },
  });

/** A download that takes each record only when the client is ready for it. */
export function jsonLinesResponse(records: AsyncIterable<unknown>, fileName: string): Response {
  const iterator = records[Symbol.asyncIterator]();
  const lines = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const next = await iterator.next();
      if (next.done) controller.close();
      else controller.enqueue(Buffer.from(`${toJson(next.value)}\n`));
    },
    cancel: async () => void (await iterator.return?.()),
  });
  const disposition = `attachment; filename="${fileName}"`;
  return new Response(lines, {
    headers: { ...UNCACHED, "content-type": "application/jsonl; charset=utf-8", "content-disposition": disposition },
  });
}
