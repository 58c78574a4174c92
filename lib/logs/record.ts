import type { LogLine } from "@/lib/api/controller-log";
import type { Fields } from "@/lib/kube/object";

/** What one call of a logger wrote, in any format. */
export interface LogRecord {
  level: LogLine["level"];
  message: string;
  fields: Fields;
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
