import { createHash } from "node:crypto";
import type { Change } from "@/lib/api/changes";
import type { TimelineEntry } from "@/lib/api/timeline";

/** Something that happened in a cluster. Its id is derived from its content, so seeing it twice records it once. */
export interface Observation extends Omit<TimelineEntry, "at"> {
  at: number;
  /** Of a v1beta1 condition, whose time also moves with its message: which condition, and its status and reason. */
  series?: { name: string; state: string };
  /** A condition change that healthy clusters have too. Absent on all else. */
  routine?: true;
  /** Set if its type is `change`. */
  change?: Change;
}

const MAX_DETAIL = 500;

export const idOf = (...parts: unknown[]): string =>
  createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 24);

export const shorten = (text: string | undefined): string | undefined =>
  text && text.length > MAX_DETAIL ? `${text.slice(0, MAX_DETAIL)}…` : text || undefined;
