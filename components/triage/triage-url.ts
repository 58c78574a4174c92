import { createSerializer, parseAsBoolean, parseAsInteger, parseAsString } from "nuqs/server";
import type { Finding } from "@/lib/api/findings";
import type { TriageView } from "@/lib/api/views";
import type { ViewRequest } from "@/server/queries";

export const ROWS_AT_FIRST = 30;
export const MOST_ROWS = 1000;

export const triageUrl = {
  /** The id of the finding that is unfolded. */
  finding: parseAsString,
  advisories: parseAsBoolean.withDefault(false),
  silenced: parseAsBoolean.withDefault(false),
  limit: parseAsInteger.withDefault(ROWS_AT_FIRST),
};

/** Triage with this finding unfolded. */
export const triagePath = ({ id, severity }: Pick<Finding, "id" | "severity">): string =>
  createSerializer(triageUrl)("/", { finding: id, advisories: severity === "info" });

export const triageRequest = (limit = ROWS_AT_FIRST) =>
  ({ view: "triage", limit: Math.min(Math.max(limit, 1), MOST_ROWS) }) satisfies ViewRequest;

/** No id is this long, so one that is cut is just as unknown. */
export const findingRequest = (id: string) => ({ view: "finding", id: id.slice(0, 100) }) satisfies ViewRequest;

export const isAmongRows = ({ findings, pending, silenced, advisories }: TriageView, id: string): boolean =>
  [...findings, ...pending, ...silenced, ...advisories].some((finding) => finding.id === id);
