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

const downloadAs =
  (mediaType: string) =>
  (text: string, fileName: string): Response =>
    new Response(text, {
      headers: {
        ...UNCACHED,
        "content-type": `${mediaType}; charset=utf-8`,
        "content-disposition": `attachment; filename="${fileName}"`,
      },
    });

export const markdownResponse = downloadAs("text/markdown");
export const csvResponse = downloadAs("text/csv");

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
