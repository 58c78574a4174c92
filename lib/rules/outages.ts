// Shared by provider-down and webhook-down.
import { listNames } from "@/lib/api/words";
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import {
  installationsIn,
  lastCrashOf,
  podsOf,
  UPGRADE_TAKES,
  wasReplacedSince,
  whyNotRunning,
} from "@/lib/capi/management/installations";
import { kindsFrozenBy, type Outage } from "@/lib/capi/management/outages";
import { isFalse } from "@/lib/kube/conditions";
import { timeAt } from "@/lib/kube/fields";
import { refTo } from "@/lib/kube/identity";
import { claimOn, type KubeObject } from "@/lib/kube/object";
import { earliest, timestamp } from "@/lib/kube/time";
import { cite, citeConditions, offer, type Citation, type Detection, type Offer } from "./rule";

/** The providers of one stopped upgrade all go to one rule, so that they can share a finding. */
export const isWebhookOutage = (outage: Outage, upgrade: readonly Outage[]): boolean =>
  (upgrade.includes(outage) ? upgrade : [outage]).some(({ webhooks }) => webhooks.length > 0);

/** As in "The provider ...". */
export function stateOf({ controller, operator, crashLoop }: Outage): string {
  if (crashLoop) return "keeps crashing";
  if (!controller) return operator?.conditionsOf("Ready").some(isFalse) ? "is not ready" : "has no Deployment";
  return controller.desired === 0 ? "is scaled to zero" : "has no running Pod";
}

export const citePod = (pod: KubeObject, detail: string): Citation => ({
  ...cite(refTo(pod), detail),
  ...(lastCrashOf(pod) && { hasCrashed: true }),
});

function citeOperator({ object, operator }: Outage): Citation[] {
  if (!operator) return [];
  if (object !== operator) return citeConditions(operator, operator.failures);
  return [
    ...citeConditions(operator, [...operator.failures, ...operator.conditionsOf("Ready").filter(isFalse)]),
    cite(operator, `The operator installed ${operator.installedVersion}, and no Deployment of it is visible`),
  ];
}

function citeProvider(reader: CacheReader, outage: Outage): Citation[] {
  const { object, installation, controller } = outage;
  if (!installation || object === outage.operator) return [];
  if (!controller)
    return [
      cite(
        object,
        `The inventory lists ${installation.name} ${installation.inventory?.version ?? ""}, and its Deployment is gone`,
      ),
    ];
  const pods = podsOf(reader, controller).flatMap((pod) => {
    const reason = whyNotRunning(pod);
    return reason ? [citePod(pod, reason)] : [];
  });
  return [
    ...pods,
    cite(object, `${object.name} wants ${controller.desired} and has ${controller.available} available`),
  ];
}

function adviceFor({ installation, controller, operator }: Outage): string {
  if (!installation) return "Check the Service's selector, the Pods behind it and the webhook's certificate.";
  if (operator?.failures.length)
    return `Repair the cause in the ${operator.kind}'s message. The operator then applies the provider again.`;
  if (operator && !controller?.desired)
    return `cluster-api-operator manages this provider. Check the ${operator.kind}'s spec, its Deployment and the operator's log.`;
  if (!controller) return 'Install it again. If a "clusterctl upgrade apply" was interrupted, run that again instead.';
  return controller.desired === 0
    ? `Find out why ${claimOn(controller.object, "replicas")?.manager ?? "someone"} scaled it down.`
    : "Repair what keeps its Pod from running. Scaling will not help.";
}

function restoring({ object, controller, operator, since }: Outage): Offer[] {
  // The operator retries a failed upgrade, and would meet an old controller that runs again.
  if (controller?.desired !== 0 || operator?.failures.length) return [];
  const from = since === undefined ? "" : ` from ${timestamp(since + UPGRADE_TAKES)} on`;
  return [offer("restore-provider", object, `Or scale it back up${from}, when no upgrade can still be running.`)];
}

/** Once the upgrade has deleted or replaced a provider, scaling an old one back up would mix versions. */
function hasReplacedAny(reader: CacheReader, upgrade: readonly Outage[], began: number): boolean {
  return (
    upgrade.some(({ controller }) => !controller) || installationsIn(reader).some((it) => wasReplacedSince(it, began))
  );
}

/** What all the providers that one stopped upgrade has left down have in common, so that they share a finding. */
export function describeUpgrade(reader: CacheReader, upgrade: readonly Outage[], own: Outage): Partial<Detection> {
  const since = earliest(upgrade.map((outage) => outage.since));
  const isHalfway = hasReplacedAny(reader, upgrade, since ?? Infinity);
  const names = upgrade.flatMap(({ installation }) => installation?.name ?? []);
  return {
    groupKey: "clusterctl upgrade",
    ...(since !== undefined && { since, undated: false }),
    summary: `A clusterctl upgrade stopped, and left ${listNames(names, 12)} down`,
    waiting: "Waiting for clusterctl to finish upgrading the providers",
    advice: `${
      isHalfway
        ? 'Run the same "clusterctl upgrade apply" again. It has already deleted or replaced a provider, so do not scale the old ones back up.'
        : 'Run the same "clusterctl upgrade apply" again. It has replaced no provider yet.'
    } Until then the status of their objects is frozen, so the clusters that depend on them are unknown.`,
    remedies: isHalfway ? [] : restoring(own),
  };
}

export function describeOutage(reader: CacheReader, outage: Outage): Omit<Detection, "summary"> {
  const { object, since, crashLoop } = outage;
  if (crashLoop) {
    const { pod, restarts, until } = crashLoop;
    return {
      object,
      // Beside the detection of each single stop, because a restart count shows the fault while the Pod runs too.
      instance: "restarts",
      since: timeAt(pod, "metadata.creationTimestamp"),
      undated: true,
      until,
      evidence: [
        citePod(pod, `Has crashed and restarted ${restarts} times: ${whyNotRunning(pod) ?? "it runs again for now"}`),
      ],
      advice: "Read the log of the run that crashed. Until it stays up, the clusters that depend on it are unknown.",
      marksUnknown: kindsFrozenBy(outage),
    };
  }
  return {
    object,
    since: since ?? timeAt(reader.get(object), "metadata.creationTimestamp"),
    undated: since === undefined,
    evidence: [...citeOperator(outage), ...citeProvider(reader, outage)],
    advice: `${adviceFor(outage)} Until then the status of its objects is frozen, so the clusters that depend on it are unknown.`,
    remedies: restoring(outage),
    marksUnknown: kindsFrozenBy(outage),
  };
}
