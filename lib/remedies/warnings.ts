import { gitOpsToolOf } from "@/lib/capi/analysis/gitops";
import type { Resource } from "@/lib/capi/model/resource";
import { LABEL } from "@/lib/capi/names";
import { textAt } from "@/lib/kube/fields";
import { POD } from "@/lib/kube/kinds";
import { hasLabel } from "@/lib/kube/object";
import { nameOf, type Situation } from "./remedy";

export function gitOpsWarnings(
  resource: Resource,
  consequence = "will undo this if the repository says otherwise",
): string[] {
  const tool = gitOpsToolOf(resource.object);
  return tool ? [`${tool} manages ${nameOf(resource)}, and ${consequence}.`] : [];
}

export function topologyWarnings(resource: Resource, consequence: string): string[] {
  const isGenerated = hasLabel(resource.object, LABEL.topologyOwned) && resource.parent !== undefined;
  return isGenerated ? [`A ClusterClass topology manages ${nameOf(resource)}. ${consequence}`] : [];
}

/** A cluster manages itself if Refloat reads it through its own endpoint, or if a provider runs on one of its Nodes. */
export function selfManagementWarnings({ cluster, reader, apiHost }: Situation): string[] {
  if (!cluster) return [];
  const nodes = new Set(cluster.machines.flatMap(({ nodeName }) => nodeName ?? []));
  const hostsProviders = reader.ofKind(POD).some((pod) => nodes.has(textAt(pod, "spec.nodeName") ?? ""));
  return hostsProviders || (apiHost !== undefined && apiHost === cluster.endpoint)
    ? ["This cluster manages itself. If its control plane goes down, the controllers that would repair it go down too."]
    : [];
}
