import { LONGEST_BACKOFF } from "@/lib/capi/analysis/backoff";
import { hostOf } from "@/lib/capi/analysis/blocked-by";
import { eventErrorsOf, type EventError } from "@/lib/capi/analysis/event-errors";
import { isDenial } from "@/lib/capi/management/admission";
import { Machine } from "@/lib/capi/model/machine";
import { describeEvent } from "@/lib/kube/events";
import { minutes } from "@/lib/kube/time";
import { cite, defineRule, offer, type Detection } from "./rule";
import { severityOn } from "./wording";
import type { Cluster } from "@/lib/capi/model/cluster";
import { type RepeatedError, awaitsLog, repeatedErrorsOf, isCloudConflict } from "@/lib/capi/analysis/logged-errors";
import type { Resource } from "@/lib/capi/model/resource";
import { citeRepeated } from "./logs";

/** A conflict between two writes heals on the next pass, so an error counts only once it has kept coming this long. */
const REPEATS_FOR = minutes(5);

const keepsComing = ({ firstSeen = 0, lastSeen = 0 }: EventError): boolean => lastSeen - firstSeen >= REPEATS_FOR;

const describe = (resource: Resource, where: string) => ({
  object: resource,
  groupKey: hostOf(resource) instanceof Machine ? resource.kind : undefined,
  severity: severityOn(resource),
  summary: {
    one: `The controller of the ${resource.kind} keeps failing, and says so only in ${where}`,
    many: `The controller of {n} ${resource.kind}s keeps failing, and says so only in ${where}`,
  },
  remedies: [offer("reconcile-now", resource)],
});

const inEvents = ({ resource, newest, firstSeen, lastSeen = 0 }: EventError): Detection => ({
  ...describe(resource, "Events"),
  since: firstSeen,
  until: lastSeen + LONGEST_BACKOFF,
  evidence: [cite(resource, describeEvent(newest))],
  advice: "Repair the cause in the Event's message. The controller's log may say more.",
});

const inLog = (cluster: Cluster, error: RepeatedError): Detection => ({
  ...describe(error.resource, "its log"),
  since: error.firstAt,
  until: error.until,
  evidence: citeRepeated(cluster, error),
  advice: "Repair the cause in the logged error. The controller keeps retrying, at ever longer intervals.",
});

export const reconcileError = defineRule({
  id: "reconcile-error",
  scope: "cluster",
  severity: "warning",
  category: "provisioning",
  explains: ["provisioning-stalled", "bootstrap-stalled", "loop", "generic"],
  patience: minutes(10),
  hasRecovered: ({ hasInfrastructure }) => hasInfrastructure,
  cannotTell: awaitsLog,
  detect(cluster) {
    const announced = eventErrorsOf(cluster).filter(keepsComing);
    const logged = repeatedErrorsOf(cluster).filter(
      (error) => !isCloudConflict(cluster, error) && !announced.some(({ resource }) => resource === error.resource),
    );
    return [
      ...announced.filter(({ newest }) => !isDenial(newest.message)).map(inEvents),
      ...logged.map((error) => inLog(cluster, error)),
    ];
  },
});
