// The formats of a log line.
import type { LogLine } from "@/lib/api/controller-log";
import { tryParseJson } from "@/lib/api/json";
import { isFields, textAt } from "@/lib/kube/fields";
import type { Fields } from "@/lib/kube/object";

/** What one call of a logger wrote, in any format. */
export interface LogRecord {
  level: LogLine["level"];
  message: string;
  fields: Fields;
}

// Kubernetes' JSON format, and zap's two, which providers built with kubebuilder write.

function levelOf(word: string): LogRecord["level"] {
  if (/^(error|d?panic|fatal)$/i.test(word)) return "error";
  return /^warn/i.test(word) ? "warning" : "info";
}

export function parseJsonRecord(line: string): LogRecord | undefined {
  const fields = line.startsWith("{") ? tryParseJson(line) : undefined;
  if (!isFields(fields)) return undefined;
  // Kubernetes names no level, and gives a verbosity to all but errors.
  const level = textAt(fields, "level") ?? (fields.v === undefined ? "error" : "info");
  return { level: levelOf(level), message: textAt(fields, "msg") ?? "", fields };
}

/** Reads zap's console format: time, level, perhaps a logger's name, message and JSON, with tabs between them. */
export function parseConsoleRecord(line: string): LogRecord | undefined {
  const [time, level = "", ...rest] = line.split("\t");
  const fields = time && rest.length > 1 ? tryParseJson(rest.at(-1) ?? "") : undefined;
  return isFields(fields) ? { level: levelOf(level), message: rest.at(-2) ?? "", fields } : undefined;
}

// klog's text format: a header, a quoted message, then key=value pairs. A value of several lines stands between < and >.
const HEADER = /^([IWEF])\d{4} [\d:.]+ +\d+ [^\]\n]+\] /;
const LEVELS: Record<string, LogRecord["level"]> = { E: "error", F: "error", W: "warning" };

const QUOTED = String.raw`"(?:[^"\\\n]|\\.)*"`;
const BLOCK = String.raw`<\n(?:\t.*\n)* >`;
/** JSON, or a Go value: it may hold spaces, and runs up to the next key. */
const COMPOUND = String.raw`&?[[{](?:${QUOTED}|(?! [\w./-]+=| "[^"\n]*"=)[^"\n])*`;
const MESSAGE = new RegExp(`^${QUOTED}(?!=)`);
// Sticky, so that text inside a value can never be taken for a key.
const PAIR = new RegExp(String.raw` *(${QUOTED}|[^\s="]+)=(${QUOTED}|${BLOCK}|${COMPOUND}|[^\s"]*)`, "gy");

function decode(text: string): unknown {
  if (text.startsWith("<\n")) return text.slice(2, -3).replace(/^\t/gm, "");
  // Go quotes as JSON does, but for a few escapes.
  if (text.startsWith('"')) return tryParseJson(text) ?? text.slice(1, -1);
  return text.startsWith("{") ? (tryParseJson(text) ?? text) : text;
}

export function parseKlog(text: string): LogRecord | undefined {
  const [header, severity = ""] = HEADER.exec(text) ?? [];
  if (!header) return undefined;
  const body = text.slice(header.length);
  const [quoted = ""] = MESSAGE.exec(body) ?? [];
  const pairs = [...body.slice(quoted.length).matchAll(PAIR)];
  const fields: Fields = Object.fromEntries(
    pairs.map(([, key = "", value = ""]) => [String(decode(key)), decode(value)]),
  );
  // Older providers log through klogr, which quotes its keys and makes the message one of them.
  const message = quoted ? decode(quoted) : fields.msg;
  return typeof message === "string" ? { level: LEVELS[severity] ?? "info", message, fields } : undefined;
}
