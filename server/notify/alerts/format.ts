import type { Finding } from "@/lib/api/findings";
import type { Change } from "./change";

export interface Occasion {
  now: number;
  /** Where people reach Refloat, without a trailing slash. */
  url: string;
}

/** How one type of receiver is spoken to. Each function gives the JSON body of one request. */
export interface Format {
  endpoint?(url: URL): URL;
  /** How many changes one request takes. */
  batchSize: number;
  /** For a receiver that forgets: how often it is told again what is firing. */
  repeatEvery?: number;
  defaultHeartbeat?: number;
  changes(changes: readonly Change[], occasion: Occasion): unknown;
  heartbeat(interval: number, occasion: Occasion): unknown;
}

export const linkTo = ({ id, severity }: Finding, url: string): string =>
  `${url}/?finding=${encodeURIComponent(id)}${severity === "info" ? "&advisories=true" : ""}`;
