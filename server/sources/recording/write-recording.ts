import { existsSync } from "node:fs";
import { mkdir, open, type FileHandle } from "node:fs/promises";
import { dirname } from "node:path";
import { pipeline } from "node:stream/promises";
import { constants, createGzip } from "node:zlib";
import type { RecordedChange } from "@/lib/diagnosis/replay";
import { DumpError, naming } from "../dump/dump-error";
import { formatChange } from "./recording-format";

const CHARACTERS_PER_WRITE = 2 ** 18;

/** Only its owner may read it. */
export const createRecordingFile = (path: string): Promise<FileHandle> =>
  naming(path, async () => {
    if (existsSync(path)) throw new DumpError("already exists. Name a new file: a recording never replaces another.");
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    return open(path, "wx", 0o600);
  });

/** Writes each batch through to the file as it comes, so that a killed recorder leaves it readable. Counts the lines. */
export async function writeRecording(
  file: FileHandle,
  batches: AsyncIterable<RecordedChange[]>,
  { gzip }: { gzip: boolean },
): Promise<number> {
  let lines = 0;
  async function* chunks(): AsyncIterable<string> {
    for await (const batch of batches) {
      let text = "";
      for (const change of batch) {
        text += `${formatChange(change)}\n`;
        if (text.length < CHARACTERS_PER_WRITE) continue;
        yield text;
        text = "";
      }
      if (text !== "") yield text;
      lines += batch.length;
    }
  }
  const output = file.createWriteStream({ flush: true });
  await (gzip ? pipeline(chunks, createGzip({ flush: constants.Z_SYNC_FLUSH }), output) : pipeline(chunks, output));
  return lines;
}
