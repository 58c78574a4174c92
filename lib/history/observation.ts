import { createHash } from "node:crypto";
import { AUDIT_LABELS } from "@/lib/api/action-labels";
import type { Action } from "@/lib/api/actions";
import type { Change, TimelineEntry } from "@/lib/api/changes";
import { describeChange, describeValues } from "@/lib/api/finding-words";
import { truncate } from "@/lib/api/words";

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
  text ? truncate(text, MAX_DETAIL) : undefined;

export function observationOfAction({ id, at, actor, remedy, object, reason, result, detail }: Action): Observation {
  const isWritten = result === "written";
  return {
    id,
    at: Date.parse(at),
    type: "action",
    object,
    tone: isWritten || result === "refused" || result === "running" ? "info" : "warning",
    summary: `${AUDIT_LABELS[remedy] ?? remedy}, by ${actor}${isWritten ? "" : ` (${result})`}`,
    detail: shorten([reason && `“${reason}”`, detail].filter(Boolean).join(" · ")),
  };
}

export const observationOfChange = (change: Change): Observation => ({
  id: change.id,
  at: Date.parse(change.at),
  type: "change",
  tone: "info",
  object: change.object,
  summary: describeChange(change),
  detail: shorten(change.fields.map((field) => `${field.field}: ${describeValues(field)}`).join("; ")),
  change,
});
