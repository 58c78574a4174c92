// Shared by provider-down and webhook-down.
import { podsOf, whyNotRunning } from "@/lib/capi/installations";
import { kindsFrozenBy, type Outage } from "@/lib/capi/outages";
import type { Reader } from "@/lib/capi/reader";
import { timeAt } from "@/lib/kube/fields";
import { refTo } from "@/lib/kube/identity";
import { cite, offer, type Citation, type Detection } from "./rule";

/** As in "The provider ...". */
export function stateOf({ controller }: Outage): string {
  if (!controller) return "has no Deployment";
  return controller.desired === 0 ? "is scaled to zero" : "has no running Pod";
}

function citeProvider(reader: Reader, outage: Outage): Citation[] {
  const { object, installation, controller } = outage;
  if (!installation) return [];
  if (!controller)
    return [
      cite(
        object,
        `The inventory lists ${installation.name} ${installation.inventory?.version ?? ""}, and its Deployment is gone`,
      ),
    ];
  const pods = podsOf(reader, controller).flatMap((pod) => {
    const reason = whyNotRunning(pod);
    return reason ? [cite(refTo(pod), reason)] : [];
  });
  return [
    ...pods,
    cite(object, `${object.name} wants ${controller.desired} and has ${controller.available} available`),
  ];
}

function adviceFor({ installation, controller }: Outage): string {
  if (!installation) return "Check the Service's selector, the Pods behind it and the webhook's certificate.";
  if (!controller)
    return 'An upgrade probably stopped after it had deleted this provider. Run the same "clusterctl upgrade apply" again.';
  return controller.desired === 0
    ? "An upgrade probably stopped after it had scaled the providers down. If none has been replaced yet, scale it back up. Otherwise run the upgrade again."
    : "Repair what keeps its Pod from running. Scaling will not help.";
}

export function describeOutage(reader: Reader, outage: Outage): Omit<Detection, "summary"> {
  const { object, controller, since } = outage;
  return {
    object,
    since: since ?? timeAt(reader.get(object), "metadata.creationTimestamp"),
    undated: since === undefined,
    evidence: citeProvider(reader, outage),
    advice: `${adviceFor(outage)} Until then the status of its objects is frozen, so the clusters that depend on it are unknown.`,
    remedies:
      outage.installation && (!controller || controller.desired === 0) ? [offer("restore-provider", object)] : [],
    blinds: kindsFrozenBy(outage),
  };
}
