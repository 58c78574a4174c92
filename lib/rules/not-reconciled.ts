import { listNames } from "@/lib/api/words";
import { hostOf } from "@/lib/capi/analysis/blocked-by";
import { isUntouched } from "@/lib/capi/analysis/provider-errors";
import { controllersOf, isLeftOutBy } from "@/lib/capi/management/controllers";
import type { Cluster } from "@/lib/capi/model/cluster";
import { Machine } from "@/lib/capi/model/machine";
import type { Resource } from "@/lib/capi/model/resource";
import { ANNOTATION, CAPI_GROUP } from "@/lib/capi/names";
import { timesOf } from "@/lib/kube/conditions";
import { numberAt } from "@/lib/kube/fields";
import { hasAnnotation } from "@/lib/kube/object";
import { latest, minutes } from "@/lib/kube/time";
import { cite, defineRule, offer, type Detection } from "./rule";
import { citeWarnings } from "./wording";

/** Only objects that the contract names are sure to get a status, and a provider may not write it until their turn comes. */
function shouldBeTouched(cluster: Cluster, resource: Resource): boolean {
  const { parent } = resource;
  if (resource.group === CAPI_GROUP || !parent) return true;
  if (!parent.links.some(({ target }) => target === resource)) return false;
  if (!(parent instanceof Machine)) return parent === cluster || cluster.isInitialized;
  return resource === parent.bootstrap?.target
    ? cluster.hasInfrastructure && !parent.hasBootstrapData
    : parent.hasBootstrapData;
}

function detectOnResource(cluster: Cluster, resource: Resource): Detection[] {
  const { object, kind, name } = resource;
  const untouched = isUntouched(resource) && shouldBeTouched(cluster, resource);
  if (
    (!untouched && !resource.isBehindItsSpec) ||
    resource.isDeleting ||
    resource.isPaused ||
    hasAnnotation(object, ANNOTATION.managedBy)
  )
    return [];

  // Providers wait for core to adopt their objects, so if core never reconciled the Cluster, only the Cluster is
  // reported.
  if (resource !== cluster && isUntouched(cluster)) return [];

  const controllers = controllersOf(cluster.reader, resource);
  const isOutOfScope = isLeftOutBy(controllers, object);
  const lag = `Its spec is at generation ${object.metadata.generation}, and its controller has seen ${numberAt(object, "status.observedGeneration")}`;
  const claimedAt = (object.metadata.managedFields ?? []).map(({ time }) => Date.parse(time ?? "") || undefined);
  const host = hostOf(resource);
  // A controller that fails on every pass leaves observedGeneration behind too, so it may well be acting.
  const lapse = isOutOfScope ? "is set to watch" : untouched ? "acts on" : "has applied the last change to";
  return [
    {
      object: resource,
      groupKey: host instanceof Machine ? `${kind} ${untouched}` : undefined,
      since: latest([
        resource.createdAt,
        host instanceof Machine ? host.bootstrappedAt : undefined,
        ...timesOf(resource.conditions),
        ...(untouched ? [] : claimedAt),
      ]),
      undated: !untouched,
      waiting: isOutOfScope
        ? undefined
        : `Waiting for a controller to pick up the ${kind}${untouched ? "" : "'s new spec"}`,
      summary: { one: `No controller ${lapse} the ${kind}`, many: `No controller ${lapse} {n} ${kind}s` },
      evidence: [
        cite(resource, untouched ? `${kind} ${name} has neither a status nor a finalizer` : lag),
        ...(isOutOfScope
          ? controllers.map((controller) => cite(controller.ref, `Runs with ${listNames(controller.scopeFlags)}`))
          : citeWarnings(cluster, [resource])),
      ],
      advice: isOutOfScope
        ? "Give the object the provider's watch-filter label, or widen the provider's scope."
        : "Read the provider's log. If it says nothing about this object, its workers may hang: restart it. A new Machine would wait for the same controller.",
      remedies: isOutOfScope ? [] : [offer("reconcile-now", resource)],
    },
  ];
}

export const notReconciled = defineRule({
  id: "not-reconciled",
  scope: "cluster",
  category: "generic",
  explains: ["rollout-stalled", "unexplained"],
  patience: minutes(15),
  cannotTell: ({ isPaused }) => isPaused,
  detect: (cluster) =>
    cluster.isPaused ? [] : cluster.resources.flatMap((resource) => detectOnResource(cluster, resource)),
});
