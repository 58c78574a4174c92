// Kubernetes' JSON format, and zap's two, which providers built with kubebuilder write.
import { isFields, textAt } from "@/lib/kube/fields";
import { parseJson, type LogRecord } from "./record";

function levelOf(word: string): LogRecord["level"] {
  if (/^(error|d?panic|fatal)$/i.test(word)) return "error";
  return /^warn/i.test(word) ? "warning" : "info";
}

export function parseJsonRecord(line: string): LogRecord | undefined {
  const fields = line.startsWith("{") ? parseJson(line) : undefined;
  if (!isFields(fields)) return undefined;
  // Kubernetes names no level, and gives a verbosity to all but errors.
  const level = textAt(fields, "level") ?? (fields.v === undefined ? "error" : "info");
  return { level: levelOf(level), message: textAt(fields, "msg") ?? "", fields };
}

/** Time, level, perhaps a logger's name, message and JSON, with tabs between them. */
export function parseConsoleRecord(line: string): LogRecord | undefined {
  const [time, level = "", ...rest] = line.split("\t");
  const fields = time && rest.length > 1 ? parseJson(rest.at(-1) ?? "") : undefined;
  return isFields(fields) ? { level: levelOf(level), message: rest.at(-2) ?? "", fields } : undefined;
}
