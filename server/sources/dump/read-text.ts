import { createReadStream } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { DumpError } from "./dump-error";

const MAX_MEGABYTES = 256;
export const MAX_FILE_BYTES = MAX_MEGABYTES * 2 ** 20;

export interface DumpText {
  text: string;
  modifiedAt: number;
}

function checkSize(bytes: number): void {
  if (bytes <= MAX_FILE_BYTES) return;
  throw new DumpError(`larger than the limit of ${MAX_MEGABYTES} MB a file. Split it into a folder of smaller files.`);
}

function decode(bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new DumpError("not UTF-8 text. Unpack it, or save it again as UTF-8.");
  }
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
  return { text: decode(await readFile(path)), modifiedAt: Math.floor(entry.mtimeMs) };
}
