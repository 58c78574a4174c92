// Shared by the rules that speak of a provider's objects, or of several Machines at once.
import { hostOf } from "@/lib/capi/analysis/blocked-by";
import type { Cluster } from "@/lib/capi/model/cluster";
import { MachineGroup } from "@/lib/capi/model/machine-group";
import type { Resource } from "@/lib/capi/model/resource";
import { ANNOTATION } from "@/lib/capi/names";
import type { Condition } from "@/lib/kube/conditions";
import { withoutNames } from "@/lib/kube/innermost-error";
import { hasAnnotation } from "@/lib/kube/object";
import { cite, citeEvent, type Citation, type Detection } from "./rule";

/** A condition's message without the names, ids and numbers that differ between Machines. It must not go into an id. */
export function signatureOf(resource: Resource, condition: Condition | undefined): string {
  const { reason = "", message = "" } = condition ?? {};
  return `${reason} ${withoutNames(message.replaceAll(resource.name, ""))}`;
}

/** The fields that give the Machines of one group one finding, and let groups with the same error join it. */
export function byGroup(
  resource: Resource,
  fault: string,
  signature: string,
): Pick<Detection, "groupKey" | "signature"> {
  const owner = resource.ownerChain.findLast((ancestor) => ancestor instanceof MachineGroup) ?? hostOf(resource);
  return { groupKey: `${owner?.key} ${fault}`, signature };
}

/** The newest Warning about each of these. */
export const citeWarnings = (cluster: Cluster, resources: readonly Resource[]): Citation[] =>
  resources.flatMap((resource) => {
    const warnings = cluster.eventsAbout(resource).filter(({ type }) => type === "Warning");
    const newest = warnings.sort((a, b) => (a.lastSeen ?? 0) - (b.lastSeen ?? 0)).at(-1);
    return newest ? [citeEvent(resource, newest)] : [];
  });

/** clusterctl pauses first, then waits for this annotation to go, and gives up without resuming. */
export const citeMoveBlocks = (cluster: Cluster): Citation[] =>
  cluster.resources
    .filter(({ object }) => hasAnnotation(object, ANNOTATION.blockMove))
    .map((resource) => cite(resource, `Has the annotation ${ANNOTATION.blockMove}, which a move waits for`));
