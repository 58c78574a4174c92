import { DumpError } from "../dump/dump-error";

// Far above any object that an API server stores. The longest lines are the bookmarks of dumps with many namespaces.
const MAX_MEGABYTES = 64;
export const MAX_LINE_BYTES = MAX_MEGABYTES * 2 ** 20;

const NEWLINE = 0x0a;

export interface Line {
  bytes: Buffer;
  /** False for a last line that has no newline. */
  isTerminated: boolean;
}

/** Unlike `node:readline`, this bounds a line's length, and tells whether the last one was finished. */
export async function* splitLines(input: AsyncIterable<Buffer>): AsyncIterable<Line> {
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
