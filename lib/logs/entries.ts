import { parseConsoleRecord, parseJsonRecord, parseKlog, type LogRecord } from "./formats";

export interface LogEntry extends LogRecord {
  at: number;
}

/** The lines of a klog value that spans several. */
const CONTINUATION = /^(\t| >)/;

/** Takes lines that the kubelet has stamped, and gives what each call of a logger wrote. */
export function splitEntries(tail: string): { at: number; text: string; record?: LogRecord }[] {
  const written: { at: number; first: string; more: string[] }[] = [];
  for (const stamped of tail.split(/\r?\n/)) {
    const space = stamped.indexOf(" ");
    const line = stamped.slice(space + 1);
    if (CONTINUATION.test(line)) written.at(-1)?.more.push(line);
    else written.push({ at: Date.parse(stamped.slice(0, Math.max(space, 0))), first: line, more: [] });
  }
  return written
    .filter(({ at }) => Number.isFinite(at))
    .map(({ at, first, more }) => {
      const text = [first, ...more].join("\n");
      return { at, text, record: parseKlog(text) ?? parseJsonRecord(first) ?? parseConsoleRecord(first) };
    });
}

/** What has no structure, such as a stack trace, is dropped. */
export const readEntries = (tail: string): LogEntry[] =>
  splitEntries(tail).flatMap(({ at, record }) => (record ? [{ ...record, at }] : []));
