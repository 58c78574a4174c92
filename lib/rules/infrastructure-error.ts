import { hostOf } from "@/lib/capi/analysis/blocked-by";
import {
  isBeyondRetry,
  isFreeOfErrors,
  providerErrorsOf,
  type ProviderError,
} from "@/lib/capi/analysis/provider-errors";
import { Machine } from "@/lib/capi/model/machine";
import { minutes } from "@/lib/kube/time";
import { orReplace } from "./replacement";
import { citeConditions, defineRule, offer, type Detection } from "./rule";
import { byGroup, severityOn, signatureOf } from "./wording";

function toDetection({ holder, conditions, since, undated, reportedAt }: ProviderError): Detection {
  const host = hostOf(holder);
  const machine = host instanceof Machine ? host : undefined;
  const [error] = conditions;
  const isFinal = isBeyondRetry(holder);
  return {
    object: holder,
    ...(machine &&
      byGroup(
        holder,
        `${holder.kind} ${error?.type} ${error?.reason}`,
        `${holder.kind} ${signatureOf(holder, error)}`,
      )),
    since,
    undated,
    reportedAt,
    severity: severityOn(holder),
    summary: machine
      ? {
          one: "The infrastructure provider reports an error on a server",
          many: "The infrastructure provider reports errors on {n} servers",
        }
      : `The infrastructure provider reports an error on the ${holder.kind}`,
    evidence: citeConditions(holder, conditions),
    ...(isFinal && machine
      ? orReplace(
          machine,
          "The provider does not retry a server in this state. Repair the cause in the message.",
          "After that",
        )
      : {
          advice: "Repair the cause in the message. The provider keeps retrying, at ever longer intervals.",
          remedies: [offer("reconcile-now", holder)],
        }),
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
