import { blockedBy, hostOf } from "@/lib/capi/analysis/blocked-by";
import { commonCauseOf } from "@/lib/capi/analysis/cloud-errors";
import { isFreeOfErrors, providerErrorsOf, type ProviderError } from "@/lib/capi/analysis/provider-errors";
import { statesReason } from "@/lib/capi/analysis/status-errors";
import type { Cluster } from "@/lib/capi/model/cluster";
import { Machine } from "@/lib/capi/model/machine";
import { isCapiGroup } from "@/lib/capi/names";
import { minutes } from "@/lib/kube/time";
import { loggedErrorsIn, logStateOf } from "./logs";
import { orReplace } from "./replacement";
import { cite, citeConditions, defineRule, offer, type Detection } from "./rule";
import { byGroup, signatureOf } from "./wording";

const REPAIR = "Repair the cause in the message.";

function summaryOf({ holder, nature, access }: ProviderError): Detection["summary"] {
  const host = hostOf(holder);
  if (access)
    return access.isUnreachable
      ? "The provider cannot reach its cloud"
      : "The cloud refuses the provider's credentials";
  if (!(host instanceof Machine)) return `The ${holder.kind} reports an error`;
  if (nature === "gone") return { one: "A server no longer exists", many: "{n} servers no longer exist" };
  if (nature === "stale")
    return {
      one: "A server with a healthy Node still shows an error",
      many: "{n} servers with healthy Nodes still show an error",
    };
  return host.hasInfrastructure
    ? { one: "A server reports an error", many: "{n} servers report an error" }
    : { one: "The provider cannot make a server", many: "The provider cannot make {n} servers" };
}

function adviceOn({ holder, nature, access }: ProviderError): Pick<Detection, "advice" | "remedies"> {
  const host = hostOf(holder);
  // Only Cluster API's providers are known to wake up for an annotation.
  const remedies = isCapiGroup(holder.group) ? [offer("reconcile-now", holder)] : [];
  const repair = !access
    ? REPAIR
    : access.isUnreachable
      ? "Check that the endpoint in the message is right and up, and that the provider's Pod can reach it."
      : "Check the credentials that the cluster's identity names.";
  switch (nature) {
    case "gone":
      return host instanceof Machine
        ? orReplace(host, "No provider makes a lost server again.", "Once you have checked that it is gone")
        : { advice: repair };
    case "final":
      return host instanceof Machine
        ? orReplace(host, `The provider does not retry a server in this state. ${repair}`, "After that")
        : { advice: `The provider does not retry this by itself. ${repair}` };
    case "retried":
      return { advice: `${repair} The provider keeps retrying, at ever longer intervals.`, remedies };
    case "stale":
      return {
        advice:
          "The Node is healthy, so the error is probably stale: a provider may not look at a running server again until it changes. If the error outlasts the next reconcile, it is current. Do not replace the Machine.",
        remedies,
      };
    case "unknown":
      return { advice: `${repair} Nothing shows whether the provider still retries: its log will.`, remedies };
  }
}

function toDetection(cluster: Cluster, error: ProviderError): Detection {
  const { holder, conditions, since, undated, nature, access } = error;
  const host = hostOf(holder);
  const [first] = conditions;
  // A running server must not share a finding, and so its advice, with one that has failed.
  const prefix = nature === "stale" ? `stale ${holder.kind}` : holder.kind;
  const isRunning = host instanceof Machine && host.node.state === "healthy";
  const node = isRunning ? [cite(host, `Node ${host.nodeName} is healthy`)] : [];
  const log = statesReason(holder) ? undefined : logStateOf(cluster, holder, holder);
  const isOwn = nature === "stale" || nature === "gone";
  return {
    object: holder,
    ...(host instanceof Machine &&
      byGroup(holder, `${prefix} ${first?.type} ${first?.reason}`, `${prefix} ${signatureOf(holder, first)}`)),
    sharedKey: isOwn || log ? undefined : commonCauseOf(cluster, holder, first?.message),
    stopsRepair: access && true,
    since,
    undated,
    summary: summaryOf(error),
    evidence: [...loggedErrorsIn(log), ...citeConditions(holder, conditions), ...node],
    ...adviceOn(error),
    // Without its cloud a provider can delete nothing either.
    blocks: access && [...blockedBy(holder), ...cluster.resources.filter(({ isDeleting }) => isDeleting)],
  };
}

export const infrastructureError = defineRule({
  id: "infrastructure-error",
  scope: "cluster",
  category: "provisioning",
  explains: ["provisioning", "workload-unreachable", "node", "control-plane", "loop", "generic"],
  joinsClusters: true,
  tenantSummary: "The infrastructure provider reports an error",
  patience: minutes(10),
  hasRecovered: isFreeOfErrors,
  detect: (cluster) =>
    providerErrorsOf(cluster)
      .filter(({ isConflict }) => !isConflict)
      .map((error) => toDetection(cluster, error)),
});
