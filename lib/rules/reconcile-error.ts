import { LONGEST_BACKOFF } from "@/lib/capi/analysis/backoff";
import { hostOf } from "@/lib/capi/analysis/blocked-by";
import { eventErrorsOf, type EventError } from "@/lib/capi/analysis/event-errors";
import { isDenial } from "@/lib/capi/management/admission";
import { Machine } from "@/lib/capi/model/machine";
import { describeEvent } from "@/lib/kube/events";
import { minutes } from "@/lib/kube/time";
import { cite, defineRule, offer, type Detection } from "./rule";
import { severityOn } from "./wording";

/** A conflict between two writes heals on the next pass, so an error counts only once it has kept coming this long. */
const REPEATS_FOR = minutes(5);

const keepsComing = ({ firstSeen = 0, lastSeen = 0 }: EventError): boolean => lastSeen - firstSeen >= REPEATS_FOR;

function toDetection({ resource, newest, firstSeen, lastSeen = 0 }: EventError): Detection {
  return {
    object: resource,
    groupKey: hostOf(resource) instanceof Machine ? resource.kind : undefined,
    since: firstSeen,
    until: lastSeen + LONGEST_BACKOFF,
    severity: severityOn(resource),
    summary: {
      one: `The controller of the ${resource.kind} keeps failing, and says so only in Events`,
      many: `The controller of {n} ${resource.kind}s keeps failing, and says so only in Events`,
    },
    evidence: [cite(resource, describeEvent(newest))],
    advice: "Repair the cause in the Event's message. The controller's log may say more.",
    remedies: [offer("reconcile-now", resource)],
  };
}

export const reconcileError = defineRule({
  id: "reconcile-error",
  scope: "cluster",
  severity: "warning",
  category: "provisioning",
  explains: ["provisioning-stalled", "bootstrap-stalled", "loop", "generic"],
  patience: minutes(10),
  hasRecovered: ({ hasInfrastructure }) => hasInfrastructure,
  detect: (cluster) =>
    eventErrorsOf(cluster)
      .filter((error) => keepsComing(error) && !isDenial(error.newest.message))
      .map(toDetection),
});
