import { listNames } from "@/lib/api/words";
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import { crashLoopsIn, leftByUpgrade, outagesIn, type Outage } from "@/lib/capi/management/outages";
import { serviceKey } from "@/lib/capi/management/webhooks";
import { minutes } from "@/lib/kube/time";
import { NEEDS_CONTROLLERS } from "./categories";
import { describeOutage, describeUpgrade, isWebhookOutage, stateOf } from "./outages";
import { cite, defineRule, type Citation, type Detection } from "./rule";
import { detectFailedCalls } from "./webhook-calls";

const SERVICE_STATES = {
  ready: "does not answer",
  unknown: "does not answer",
  missing: "does not exist",
  "no-endpoints": "has no ready endpoints",
};
const EFFECTS = { conversion: "may be unreadable", admission: "cannot be changed" };

function citeWebhooks({ webhooks }: Outage): Citation[] {
  const services = new Map(webhooks.map((webhook) => [`${webhook.type} ${serviceKey(webhook)}`, webhook]));
  const effects = [...services.values()].map((first) => {
    const { type, service, definedIn, backend } = first;
    const groupKey = webhooks.filter((webhook) => webhook.type === type && serviceKey(webhook) === serviceKey(first));
    const kinds = [...new Set(groupKey.flatMap((webhook) => webhook.kinds.map(({ plural }) => plural)))].sort();
    const name = service?.name ?? "The webhook";
    return cite(
      service ?? definedIn,
      `${name} ${SERVICE_STATES[backend?.state ?? "unknown"]}, so ${listNames(kinds, 12)} ${EFFECTS[type]}`,
    );
  });
  return [
    ...effects,
    ...webhooks.flatMap(({ definedIn, problem }) => (problem ? [cite(definedIn, problem.message)] : [])).slice(0, 1),
  ];
}

function toDetection(reader: CacheReader, outage: Outage): Detection {
  const { installation, webhooks } = outage;
  const types = [...new Set(webhooks.map(({ type }) => type))];
  const isDown = `${listNames(types)} ${types.length > 1 ? "webhooks are" : "webhook is"} down`;
  const shared = describeOutage(reader, outage);
  const problems = webhooks.flatMap(({ problem }) => problem ?? []);
  return {
    ...shared,
    // A kind that has never been read is reported at once, and this is why.
    slowness: problems.some(({ lastReadAt }) => lastReadAt === undefined) ? 0 : 1,
    summary: outage.crashLoop
      ? `The provider ${installation?.name} ${stateOf(outage)}`
      : installation
        ? `The provider ${installation.name} ${stateOf(outage)}, so its ${isDown}`
        : `The ${outage.object.name} ${isDown}`,
    evidence: outage.crashLoop ? shared.evidence : [...citeWebhooks(outage), ...shared.evidence],
  };
}

export const webhookDown = defineRule({
  id: "webhook-down",
  scope: "management",
  severity: "critical",
  category: "provider",
  explains: ["unreadable", ...NEEDS_CONTROLLERS],
  freezes: true,
  tenantSummary: "A provider's webhook is down, so the status of its clusters is frozen",
  patience: minutes(5),
  detect(reader) {
    const outages = outagesIn(reader);
    const upgrade = leftByUpgrade(outages);
    return [...outages, ...crashLoopsIn(reader)]
      .filter((outage) => isWebhookOutage(outage, upgrade))
      .map((outage) => ({
        ...toDetection(reader, outage),
        ...(upgrade.includes(outage) && describeUpgrade(reader, upgrade, outage)),
      }));
  },
});

/** The same rule for what only a cluster's objects report. Reading them all in management scope would cost too much. */
export const webhookCallFails = defineRule({ ...webhookDown, scope: "cluster", detect: detectFailedCalls });
