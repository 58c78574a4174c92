import { once } from "node:events";
import { createReadStream, readFileSync } from "node:fs";
import { stat } from "node:fs/promises";
import { createGunzip, gunzipSync } from "node:zlib";
import { textAt } from "@/lib/kube/fields";
import { decodeText } from "../decode-text";
import { DumpError } from "./dump-error";

/** No JSON or YAML begins with this control character, so gzip's first magic byte is enough. */
const isGzipped = (bytes: Uint8Array): boolean => bytes[0] === 0x1f;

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

const MAX_MEGABYTES = 256;
export const MAX_FILE_BYTES = MAX_MEGABYTES * 2 ** 20;

interface DumpText {
  text: string;
  modifiedAt: number;
}

const TOO_LARGE = `larger than the limit of ${MAX_MEGABYTES} MB a file. Split it into a folder of smaller files.`;

function checkSize(bytes: number): void {
  if (bytes > MAX_FILE_BYTES) throw new DumpError(TOO_LARGE);
}

function unpack(bytes: Uint8Array): Uint8Array {
  try {
    return gunzipSync(bytes, { maxOutputLength: MAX_FILE_BYTES });
  } catch (error) {
    const isTooLarge = textAt(error, "code") === "ERR_BUFFER_TOO_LARGE";
    throw new DumpError(
      isTooLarge ? `unpacked, ${TOO_LARGE}` : `the gzip data is damaged: ${textAt(error, "message")}`,
    );
  }
}

function decode(bytes: Uint8Array): string {
  const text = decodeText(isGzipped(bytes) ? unpack(bytes) : bytes);
  if (text.includes("\0"))
    throw new DumpError("not text. If it is an archive, unpack it. Else save it again as UTF-8.");
  return text;
}

export async function readStreamText(stream: AsyncIterable<Buffer>): Promise<DumpText> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    checkSize((size += chunk.length));
    chunks.push(chunk);
  }
  return { text: decode(Buffer.concat(chunks)), modifiedAt: Date.now() };
}

export async function readFileText(path: string): Promise<DumpText> {
  const entry = await stat(path);
  // A pipe, such as the shell's <(kubectl ...), has no size to check in advance.
  if (!entry.isFile()) return readStreamText(createReadStream(path));
  checkSize(entry.size);
  return { text: decode(readFileSync(path)), modifiedAt: Math.floor(entry.mtimeMs) };
}
