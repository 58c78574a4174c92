import { describeChange, describeValues } from "@/lib/api/change-words";
import type { Change } from "@/lib/api/changes";
import { shorten, type Observation } from "./observation";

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
