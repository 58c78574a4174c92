import type { Action } from "@/lib/api/actions";
import { AUDIT_LABELS } from "@/lib/api/vocabulary";
import { shorten, type Observation } from "./observation";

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
