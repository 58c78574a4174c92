import { blockedBy } from "@/lib/capi/analysis/blocked-by";
import { eventErrorsOf } from "@/lib/capi/analysis/event-errors";
import { troublesOf } from "@/lib/capi/analysis/troubles";
import { isDenial, policyNamedIn } from "@/lib/capi/management/admission";
import type { Cluster } from "@/lib/capi/model/cluster";
import { MachineSet } from "@/lib/capi/model/machine-group";
import type { Resource } from "@/lib/capi/model/resource";
import { isFalse } from "@/lib/kube/conditions";
import { minutes } from "@/lib/kube/time";
import { cite, citeEvent, defineRule, type Citation, type Detection } from "./rule";

interface Denial {
  resource: Resource;
  citation: Citation;
  since?: number;
}

/** A control plane reports a denial only in Events, and a MachineSet in a v1beta1 condition. */
function denialsIn(cluster: Cluster): Denial[] {
  const inEvents = eventErrorsOf(cluster, isDenial).map(({ resource, newest, firstSeen }) => ({
    resource,
    citation: citeEvent(resource, newest),
    since: firstSeen,
  }));
  const inConditions = troublesOf(cluster).flatMap(({ resource, since }) =>
    resource
      .conditionsOf("MachinesCreated")
      .filter(isFalse)
      .map((condition) => ({ resource, citation: cite(resource, condition), since })),
  );
  const denials = [...inConditions, ...inEvents].filter(({ citation }) => isDenial(citation.detail));
  return [...new Map(denials.map((denial) => [denial.resource, denial])).values()];
}

function toDetection(cluster: Cluster, { resource, citation, since }: Denial): Detection {
  const policy = policyNamedIn(cluster.reader, citation.detail);
  return {
    // Every cluster that meets the policy shares its finding.
    object: policy ?? resource,
    owner: resource,
    instance: resource.key,
    since,
    summary: policy
      ? `${policy.kind} ${policy.name} denies a write that Cluster API needs`
      : `An admission webhook denies a write that the ${resource.kind} needs`,
    evidence: [citation],
    advice:
      "The denial is working as written, so retrying will not help. Change the template so that it meets the policy, or exempt Cluster API's controllers from it.",
    blocks: resource instanceof MachineSet ? resource.ownerChain.slice(0, -1) : blockedBy(resource),
  };
}

export const admissionDenied = defineRule({
  id: "admission-denied",
  scope: "cluster",
  category: "reconcile",
  explains: ["reconcile-error", "provisioning-stalled", "bootstrap-stalled", "loop", "generic"],
  tenantSummary: "An admission policy denies a write that Cluster API needs",
  patience: minutes(10),
  detect: (cluster) => (cluster.isDeleting ? [] : denialsIn(cluster).map((denial) => toDetection(cluster, denial))),
});
