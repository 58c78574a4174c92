import { outagesIn } from "@/lib/capi/outages";
import { minutes } from "@/lib/kube/time";
import { describeOutage, stateOf } from "./outages";
import { defineRule } from "./rule";

export const providerDown = defineRule({
  id: "provider-down",
  scope: "management",
  severity: "critical",
  patience: minutes(5),
  detect: (reader) =>
    outagesIn(reader)
      .filter(({ webhooks }) => webhooks.length === 0)
      .map((outage) => ({
        ...describeOutage(reader, outage),
        summary: `The provider ${outage.installation?.name} ${stateOf(outage)}`,
      })),
});
