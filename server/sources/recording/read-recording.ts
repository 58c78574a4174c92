import { isUtf8 } from "node:buffer";
import { formatDuration } from "@/lib/api/duration";
import { tryParseJson } from "@/lib/api/json";
import type { RecordedChange } from "@/lib/diagnosis/replay";
import { isFields } from "@/lib/kube/fields";
import { minutes } from "@/lib/kube/time";
import { decompress } from "@/server/sources/dump/read-text";
import { DumpError } from "../dump/dump-error";
import { readChange } from "./recording-format";

// Far above any object that an API server stores. The longest lines are the bookmarks of dumps with many namespaces.
const MAX_MEGABYTES = 64;
const MAX_LINE_BYTES = MAX_MEGABYTES * 2 ** 20;

const NEWLINE = 0x0a;

interface Line {
  bytes: Buffer;
  /** False for a last line that has no newline. */
  isTerminated: boolean;
}

/** Unlike `node:readline`, this bounds a line's length, and tells whether the last one was finished. */
async function* splitLines(input: AsyncIterable<Buffer>): AsyncIterable<Line> {
  let parts: Buffer[] = [];
  let size = 0;
  const append = (part: Buffer) => {
    if ((size += part.length) > MAX_LINE_BYTES)
      throw new DumpError(`longer than the limit of ${MAX_MEGABYTES} MB a line`);
    parts.push(part);
  };

  for await (const chunk of input) {
    let start = 0;
    for (let end; (end = chunk.indexOf(NEWLINE, start)) >= 0; start = end + 1) {
      append(chunk.subarray(start, end));
      yield { bytes: Buffer.concat(parts), isTerminated: true };
      [parts, size] = [[], 0];
    }
    append(chunk.subarray(start));
  }
  if (size > 0) yield { bytes: Buffer.concat(parts), isTerminated: false };
}

interface ReadRecordingOptions {
  /** The management cluster of the lines that name none. */
  defaultName: string;
  onWarning: (message: string) => void;
}

const EXPECTED = 'Expected JSON Lines of {"at", "type", "object"}, as "refloat record" writes them.';

/** A clock that is being corrected steps back less than this. Files joined in the wrong order step back more. */
const CLOCK_SKEW = minutes(1);

function readLine(bytes: Buffer, value: unknown, isFirst: boolean, defaultName: string): RecordedChange | undefined {
  if (!isUtf8(bytes)) throw new DumpError("not UTF-8 text, plain or gzipped");
  if (isFirst && !(isFields(value) && "object" in value)) throw new DumpError(`not a recording. ${EXPECTED}`);
  if (value === undefined) throw new DumpError("not valid JSON");
  return readChange(value, defaultName);
}

/** Reads no further than its caller has asked. What is wrong with the input is a `DumpError` with its line. */
export async function* readRecording(
  input: AsyncIterable<Buffer>,
  { defaultName, onWarning }: ReadRecordingOptions,
): AsyncIterable<RecordedChange> {
  let linesRead = 0;
  let lastAt: number | undefined;
  let isCutOff = false;
  /** The first state is the objects that are added under one time. */
  let isInFirstState = true;
  let isInOrder = true;

  try {
    for await (const { bytes, isTerminated } of splitLines(decompress(input, () => (isCutOff = true)))) {
      // This also takes off a byte order mark and a carriage return.
      const text = bytes.toString().trim();
      const value = text === "" ? undefined : tryParseJson(text);
      if (!isTerminated && value === undefined && text.startsWith("{")) {
        isCutOff = true;
        break;
      }
      const change = text === "" ? undefined : readLine(bytes, value, lastAt === undefined, defaultName);
      linesRead++;
      if (!change) continue;

      const stepBack = (lastAt ?? change.at) - change.at;
      if (isInOrder && stepBack > CLOCK_SKEW) {
        isInOrder = false;
        onWarning(`line ${linesRead} is out of order by ${formatDuration(stepBack)}. The clock does not go back.`);
      }
      const isConnecting = change.type === "BOOKMARK" && change.syncStatus.state === "connecting";
      isInFirstState &&= stepBack === 0 && (change.type === "ADDED" || isConnecting);
      lastAt = change.at;
      yield change;
    }
  } catch (error) {
    throw error instanceof DumpError ? new DumpError(error.message, linesRead + 1) : error;
  }
  if (lastAt === undefined) throw new DumpError(`${isCutOff ? "has no whole line" : "empty"}. ${EXPECTED}`);
  if (isCutOff && isInFirstState) throw new DumpError("cut off within its first state, so nothing can be judged.");
  if (isCutOff) onWarning(`cut off after line ${linesRead}. All before the cut was read.`);
}
