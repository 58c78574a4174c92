import { crashLoopsIn, leftByUpgrade, outagesIn } from "@/lib/capi/management/outages";
import { minutes } from "@/lib/kube/time";
import { NEEDS_CONTROLLERS } from "./categories";
import { describeOutage, describeUpgrade, isWebhookOutage, stateOf } from "./outages";
import { defineRule } from "./rule";

export const providerDown = defineRule({
  id: "provider-down",
  scope: "management",
  severity: "critical",
  category: "provider",
  explains: NEEDS_CONTROLLERS,
  freezes: true,
  tenantSummary: "A provider is down, so the status of its clusters is frozen",
  patience: minutes(5),
  detect(reader) {
    const outages = outagesIn(reader);
    const upgrade = leftByUpgrade(outages);
    return [...outages, ...crashLoopsIn(reader)]
      .filter((outage) => !isWebhookOutage(outage, upgrade))
      .map((outage) => ({
        ...describeOutage(reader, outage),
        summary: `The provider ${outage.installation?.name} ${stateOf(outage)}`,
        ...(upgrade.includes(outage) && describeUpgrade(reader, upgrade, outage)),
      }));
  },
});
