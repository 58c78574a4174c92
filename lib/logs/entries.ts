import { parseConsoleRecord, parseJsonRecord } from "./json";
import { parseKlog } from "./klog";
import type { LogRecord } from "./record";

export interface LogEntry extends LogRecord {
  at: number;
}

/** The lines of a klog value that spans several. */
const CONTINUATION = /^(\t| >)/;

/** Takes lines that the kubelet has stamped. What has no structure, such as a stack trace, is dropped. */
export function readEntries(tail: string): LogEntry[] {
  const written: { at: number; first: string; more: string[] }[] = [];
  for (const stamped of tail.split(/\r?\n/)) {
    const space = stamped.indexOf(" ");
    const line = stamped.slice(space + 1);
    if (CONTINUATION.test(line)) written.at(-1)?.more.push(line);
    else written.push({ at: Date.parse(stamped.slice(0, Math.max(space, 0))), first: line, more: [] });
  }
  return written.flatMap(({ at, first, more }) => {
    const record = parseKlog([first, ...more].join("\n")) ?? parseJsonRecord(first) ?? parseConsoleRecord(first);
    return record && Number.isFinite(at) ? [{ ...record, at }] : [];
  });
}
