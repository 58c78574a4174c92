import { z } from "zod";
import { pageInput } from "@/lib/api/filters";
import { findingFilter, findingsResult } from "@/lib/api/findings";
import { MOST_IN_A_GROUP } from "@/lib/api/vocabulary";
import { page } from "@/lib/lists/paging";
import { markSilenced } from "@/lib/silences/silences";
import { withIncident } from "@/server/features/history/scope";
import { defineQuery } from "@/server/features/query";
import { offerSilence } from "@/server/features/silences/scope";
import { filterFindings, toRow } from "./rows";

export const findings = defineQuery({
  input: findingFilter.shape,
  viewInput: pageInput(100),
  scope: "prefiltered",
  compute(fleet, input) {
    const { diagnosis, silences } = fleet;
    const listed = input.state === "pending" ? diagnosis.pending() : markSilenced(diagnosis.findings(), silences);
    const { rows, ...position } = page(filterFindings(diagnosis, listed, input), input);
    return { findings: rows.map(withIncident(fleet)), ...position };
  },
  toView: (result) => ({ ...result, findings: result.findings.map(toRow) }),
  route: {
    path: "/api/v1/findings",
    operationId: "listFindings",
    summary: "Open findings, the worst and oldest first. Or the pending ones, the soonest first",
    result: findingsResult,
    notReady: "Nothing found so far, but a management cluster is still being read.",
  },
});

/** Null if it is not listed, which does not say that it is repaired. */
export const finding = defineQuery({
  input: { id: z.string().max(100) },
  scope: "prefiltered",
  compute(fleet, { id }) {
    const finding = markSilenced(fleet.diagnosis.findings(), fleet.silences).find((finding) => finding.id === id);
    return finding ? offerSilence(fleet)(toRow(finding)) : null;
  },
});

/** The members of a group that Triage has unfolded. */
export const findingsById = defineQuery({
  input: { ids: z.array(z.string().max(100)).max(MOST_IN_A_GROUP) },
  scope: "prefiltered",
  compute(fleet, { ids }) {
    const wanted = new Set(ids);
    const listed = [...fleet.diagnosis.findings(), ...fleet.diagnosis.pending()].filter(({ id }) => wanted.has(id));
    return markSilenced(listed, fleet.silences).map(toRow).map(offerSilence(fleet));
  },
});
