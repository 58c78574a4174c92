import { z } from "zod";
import { findingFilter, findingsResult, type Finding } from "@/lib/api/findings";
import { pageInput } from "@/lib/api/paging";
import { parseDisplayName } from "@/lib/kube/identity";
import { toRow } from "@/lib/views/findings";
import { matches, page } from "@/lib/views/paging";
import { markSilenced } from "@/lib/views/silences";
import { defineQuery } from "./query";
import { offerSilence } from "./silence-rows";

const isIn = ({ object, clusters }: Finding, namespace: string): boolean =>
  parseDisplayName(object)?.namespace === namespace || clusters.some((cluster) => cluster.startsWith(`${namespace}/`));

export const findings = defineQuery({
  input: findingFilter.shape,
  viewInput: pageInput(100),
  scope: "prefiltered",
  compute({ diagnosis, silences }, input) {
    const { state, namespace, cluster } = input;
    const matching = (state === "pending" ? diagnosis.pending() : markSilenced(diagnosis.findings(), silences)).filter(
      (finding) =>
        matches(finding, input, "managementCluster", "rule", "severity") &&
        (namespace === undefined || isIn(finding, namespace)) &&
        (cluster === undefined || finding.clusters.includes(cluster)),
    );
    const { rows, ...position } = page(matching, input);
    return { findings: rows, ...position };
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
