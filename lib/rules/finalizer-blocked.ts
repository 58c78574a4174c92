import { listNames } from "@/lib/api/words";
import { hostOf } from "@/lib/capi/analysis/blocked-by";
import { errorsOn } from "@/lib/capi/analysis/status-errors";
import type { Cluster } from "@/lib/capi/model/cluster";
import { Machine } from "@/lib/capi/model/machine";
import type { Resource } from "@/lib/capi/model/resource";
import { CAPI_GROUP } from "@/lib/capi/names";
import { hasReason, isTrue, timesOf } from "@/lib/kube/conditions";
import { latest, minutes } from "@/lib/kube/time";
import { cite, citeConditions, defineRule, type Detection } from "./rule";
import { citeWarnings, signatureOf } from "./wording";

/** A Machine at an earlier stage waits for something that other rules name. */
const isDeepestDeleting = (resource: Resource): boolean =>
  resource.isDeleting &&
  !resource.subtree.some((below) => below !== resource && below.isDeleting) &&
  (!(resource instanceof Machine) || resource.deletion?.stage === "teardown");

function toDetection(cluster: Cluster, resource: Resource): Detection {
  const finalizers = resource.object.metadata.finalizers ?? [];
  const isCore = resource.group === CAPI_GROUP;
  const errors = isCore ? [] : errorsOn(resource);
  const progress = resource.conditions.filter(hasReason("Deleted"));
  const groupKey = hostOf(resource) instanceof Machine ? `${resource.kind} ${finalizers.join()}` : undefined;
  // Cluster API deletes the cluster's infrastructure last. Deleting the namespace removes it first.
  const lost = groupKey && cluster.infrastructure?.state === "missing" ? cluster.infrastructure.ref : undefined;
  return {
    object: resource,
    groupKey,
    formerly: groupKey ? { groupKey: `${groupKey} ${signatureOf(resource, errors[0])}` } : undefined,
    since: latest([resource.deletingSince, resource instanceof Machine ? resource.deletion?.since : undefined]),
    lastProgress: latest(timesOf(progress)),
    unblockedAt: cluster.resumedAt,
    waiting: errors.length > 0 ? undefined : `Waiting for the deletion of a ${resource.kind}`,
    // Nothing records when its last child went.
    undated: isCore || hostOf(resource) === resource,
    summary: {
      one: `The deletion of the ${resource.kind} does not finish`,
      many: `The deletion of {n} ${resource.kind}s does not finish`,
    },
    evidence: [
      ...(lost ? [cite(lost, `${lost.kind} ${lost.name} is already gone, although it should be deleted last`)] : []),
      ...citeConditions(resource, errors.length > 0 ? errors : resource.conditionsOf("Deleting").filter(isTrue)),
      cite(
        resource,
        finalizers.length > 0
          ? `Held by the finalizer ${listNames(finalizers)}`
          : "Is marked for deletion, and still exists",
      ),
      ...citeWarnings(cluster, [resource]),
    ],
    advice: lost
      ? `The provider probably needs the ${lost.kind} and its credentials to finish. This happens when the namespace is deleted instead of the Cluster. Restore them if you can. Otherwise delete the servers in the cloud by hand before anyone removes a finalizer.`
      : "Repair what stops the controller that owns the finalizer: the message or its log names it. Do not remove the finalizer, which would abandon cloud resources.",
  };
}

export const finalizerBlocked = defineRule({
  id: "finalizer-blocked",
  scope: "cluster",
  severity: "warning",
  category: "generic",
  explains: ["not-reconciled", "rollout-stalled", "unexplained"],
  patience: minutes(30),
  detect: (cluster) => cluster.resources.filter(isDeepestDeleting).map((resource) => toDetection(cluster, resource)),
});
