// klog's text format: a header, a quoted message, then key=value pairs. A value of several lines stands between < and >.
import type { Fields } from "@/lib/kube/object";
import { parseJson, type LogRecord } from "./record";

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
  if (text.startsWith('"')) return parseJson(text) ?? text.slice(1, -1);
  return text.startsWith("{") ? (parseJson(text) ?? text) : text;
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
