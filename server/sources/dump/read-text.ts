import { createReadStream, readFileSync } from "node:fs";
import { stat } from "node:fs/promises";
import { gunzipSync } from "node:zlib";
import { textAt } from "@/lib/kube/fields";
import { decodeText } from "../decode-text";
import { isGzipped } from "../recording/decompress";
import { DumpError } from "./dump-error";

const MAX_MEGABYTES = 256;
export const MAX_FILE_BYTES = MAX_MEGABYTES * 2 ** 20;

export interface DumpText {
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
