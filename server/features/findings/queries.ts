import { z } from "zod";
import { clusterId } from "@/lib/api/clusters";
import { pageInput } from "@/lib/api/filters";
import { findingFilter, findingsResult } from "@/lib/api/findings";
import { MOST_IN_A_GROUP } from "@/lib/api/vocabulary";
import { workloadEvidence } from "@/lib/api/workloads";
import { page } from "@/lib/lists/paging";
import { markSilenced } from "@/lib/silences/silences";
import { evidenceFor, isExplainable } from "@/lib/workloads/inspection";
import { withIncident } from "@/server/features/history/scope";
import { defineQuery, type FleetState } from "@/server/features/query";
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

/** The members of a group that Triage has unfolded, in the order of the ids. */
export const findingsById = defineQuery({
  input: { ids: z.array(z.string().max(100)).max(MOST_IN_A_GROUP) },
  scope: "prefiltered",
  compute(fleet, { ids }) {
    const wanted = new Set(ids);
    const listed = [...fleet.diagnosis.findings(), ...fleet.diagnosis.pending()].filter(({ id }) => wanted.has(id));
    listed.sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id));
    return markSilenced(listed, fleet.silences).map(toRow).map(offerSilence(fleet));
  },
});

const findingInCluster = clusterId.extend({ finding: z.string().max(100) });

/** Undefined unless the cluster is in scope, and has this finding. */
function findingIn({ diagnosis }: FleetState, input: z.infer<typeof findingInCluster>) {
  return [...diagnosis.findingsOf(input), ...diagnosis.pendingOf(input)].find(({ id }) => id === input.finding);
}

export const findingWorkload = defineQuery({
  input: findingInCluster.shape,
  scope: "prefiltered",
  prepare(fleet, input) {
    const finding = findingIn(fleet, input);
    return fleet.inspections.whenFresh(finding && isExplainable(finding) ? [input] : []);
  },
  compute(fleet, input) {
    const finding = findingIn(fleet, input);
    if (!finding) return null;
    const inspection = isExplainable(finding) ? fleet.inspections.lookupAmong([input])(input) : undefined;
    return { workload: inspection && evidenceFor(finding, inspection) };
  },
  route: {
    path: "/api/v1/findings/workload",
    operationId: "getFindingWorkload",
    summary: "What a cluster's own API server shows about one of its findings",
    result: z.object({ workload: workloadEvidence.optional() }),
    notFound: { summary: "The cluster has no such finding", detail: "There is no such finding, open or pending." },
  },
});
