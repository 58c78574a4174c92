import { once } from "node:events";
import { createGunzip } from "node:zlib";
import { textAt } from "@/lib/kube/fields";
import { DumpError } from "../dump/dump-error";

/** No JSON or YAML begins with this control character, so gzip's first magic byte is enough. */
export const isGzipped = (bytes: Uint8Array): boolean => bytes[0] === 0x1f;

/** Fed by hand, because a piped stream that fails drops what it has buffered: the last lines before a cut. */
async function* gunzip(first: Buffer, rest: AsyncIterable<Buffer>, onCutOff: () => void): AsyncIterable<Buffer, void> {
  const output: Buffer[] = [];
  const stream = createGunzip().on("data", (chunk: Buffer) => output.push(chunk));
  const ended = once(stream, "end").then(
    () => undefined,
    (error: unknown) => error,
  );
  const write = (chunk: Buffer) =>
    new Promise((resolve) => {
      // zlib calls back only on success.
      stream.once("close", resolve).write(chunk, () => resolve(stream.off("close", resolve)));
    });

  try {
    await write(first);
    for await (const chunk of rest) {
      yield* output.splice(0);
      if (stream.destroyed) break;
      await write(chunk);
    }
    stream.end();
    const error = await ended;
    yield* output;
    if (textAt(error, "code") === "Z_BUF_ERROR") onCutOff();
    else if (error) throw new DumpError(`the gzip data is damaged: ${textAt(error, "message")}`);
  } finally {
    stream.destroy();
  }
}

/** Unpacks input that is gzipped, and passes any other through. */
export async function* decompress(input: AsyncIterable<Buffer>, onCutOff: () => void): AsyncIterable<Buffer> {
  const iterator = input[Symbol.asyncIterator]();
  const rest = { [Symbol.asyncIterator]: () => iterator };
  try {
    const first = await iterator.next();
    if (first.done) return;
    if (isGzipped(first.value)) return yield* gunzip(first.value, rest, onCutOff);
    yield first.value;
    yield* rest;
  } finally {
    await iterator.return?.();
  }
}
