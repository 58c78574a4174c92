import { hostOf } from "@/lib/capi/analysis/blocked-by";
import { isFreeOfErrors, providerErrorsOf, type ProviderError } from "@/lib/capi/analysis/provider-errors";
import { ControlPlane } from "@/lib/capi/model/control-plane";
import { Machine } from "@/lib/capi/model/machine";
import { isCapiGroup } from "@/lib/capi/names";
import { minutes } from "@/lib/kube/time";
import { orReplace } from "./replacement";
import { cite, citeConditions, defineRule, offer, type Detection } from "./rule";
import { byGroup, severityOn, signatureOf } from "./wording";

const REPAIR = "Repair the cause in the message.";

const ENDINGS: Record<ProviderError["nature"], string> = {
  final: ", and does not retry",
  retried: ", and keeps retrying",
  stale: "",
  unknown: "",
};

function summaryOf({ holder, nature }: ProviderError): Detection["summary"] {
  if (nature === "stale") {
    return {
      one: "A server still shows an error, but its Node is healthy",
      many: "{n} servers still show an error, but their Nodes are healthy",
    };
  }
  const host = hostOf(holder);
  const reports = `The ${host instanceof ControlPlane ? "control plane" : "infrastructure"} provider reports`;
  const ending = ENDINGS[nature];
  return host instanceof Machine
    ? { one: `${reports} an error on a server${ending}`, many: `${reports} errors on {n} servers${ending}` }
    : `${reports} an error on the ${holder.kind}${ending}`;
}

function adviceOn({ holder, nature }: ProviderError): Pick<Detection, "advice" | "remedies"> {
  const host = hostOf(holder);
  // Only Cluster API's providers are known to wake up for an annotation.
  const remedies = isCapiGroup(holder.group) ? [offer("reconcile-now", holder)] : [];
  switch (nature) {
    case "final":
      return host instanceof Machine
        ? orReplace(host, `The provider does not retry a server in this state. ${REPAIR}`, "After that")
        : { advice: `The provider does not retry this by itself. ${REPAIR}` };
    case "retried":
      return { advice: `${REPAIR} The provider keeps retrying, at ever longer intervals.`, remedies };
    case "stale":
      return {
        advice:
          "The Node is healthy, so the error is probably stale: a provider may not look at a running server again until it changes. If the error outlasts the next reconcile, it is current. Do not replace the Machine.",
        remedies,
      };
    case "unknown":
      return { advice: `${REPAIR} Nothing shows whether the provider still retries: its log will.`, remedies };
  }
}

function toDetection(error: ProviderError): Detection {
  const { holder, conditions, since, undated, reportedAt, nature } = error;
  const host = hostOf(holder);
  const [first] = conditions;
  // A running server must not share a finding, and so its advice, with one that has failed.
  const prefix = nature === "stale" ? `stale ${holder.kind}` : holder.kind;
  const isRunning = host instanceof Machine && host.node.state === "healthy";
  const node = isRunning ? [cite(host, `Node ${host.nodeName} is healthy`)] : [];
  return {
    object: holder,
    ...(host instanceof Machine &&
      byGroup(holder, `${prefix} ${first?.type} ${first?.reason}`, `${prefix} ${signatureOf(holder, first)}`)),
    since,
    undated,
    reportedAt,
    severity: nature === "stale" ? "warning" : severityOn(holder),
    summary: summaryOf(error),
    evidence: [...citeConditions(holder, conditions), ...node],
    ...adviceOn(error),
  };
}

export const infrastructureError = defineRule({
  id: "infrastructure-error",
  scope: "cluster",
  severity: "warning",
  category: "provisioning",
  explains: ["provisioning", "workload-unreachable", "node", "control-plane", "loop", "generic"],
  patience: minutes(10),
  hasRecovered: isFreeOfErrors,
  detect: (cluster) =>
    providerErrorsOf(cluster)
      .filter(({ isConflict }) => !isConflict)
      .map(toDetection),
});
