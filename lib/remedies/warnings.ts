import { count, listNames } from "@/lib/api/words";
import { gitOpsToolOf } from "@/lib/capi/analysis/gitops";
import type { Cluster } from "@/lib/capi/model/cluster";
import type { Machine } from "@/lib/capi/model/machine";
import type { Resource } from "@/lib/capi/model/resource";
import { LABEL } from "@/lib/capi/names";
import { textAt } from "@/lib/kube/fields";
import { nameOf } from "@/lib/kube/identity";
import { POD } from "@/lib/kube/kinds";
import { hasLabel } from "@/lib/kube/object";
import type { Situation } from "./remedy";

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

/** Clusters often share a host and differ in the port. A snapshot of an earlier release recorded no port. */
function isEndpointOf({ endpoint, endpointPort }: Cluster, apiHost: string): boolean {
  const host = endpoint?.includes(":") ? `[${endpoint}]` : endpoint;
  return apiHost === `${host}:${endpointPort}` || apiHost === host;
}

/** A cluster manages itself if Refloat reads it through its own endpoint, or if a provider runs on one of its Nodes. */
export function selfManagementWarnings({ cluster, reader, apiHost }: Situation): string[] {
  if (!cluster) return [];
  const nodes = new Set(cluster.machines.flatMap(({ nodeName }) => nodeName ?? []));
  const hostsProviders = reader.ofKind(POD).some((pod) => nodes.has(textAt(pod, "spec.nodeName") ?? ""));
  return hostsProviders || (apiHost !== undefined && isEndpointOf(cluster, apiHost))
    ? ["This cluster manages itself. If its control plane goes down, the controllers that would repair it go down too."]
    : [];
}

/** The control plane's own clean-up hook is on every member, so it is left out. */
export function hookWarnings({ cluster }: Situation, machines: readonly Machine[]): string[] {
  const cleanup = cluster?.controlPlane?.target?.membership?.cleanupHook;
  const hooksOf = ({ hooks }: Machine) => hooks.filter((hook) => hook !== cleanup);
  const held = machines.filter((machine) => hooksOf(machine).length > 0);
  if (held.length === 0) return [];
  const hooks = [...new Set(held.flatMap(hooksOf))];
  return [
    `The deletion of ${listNames(held.map(({ name }) => name))} will wait for ${count(hooks.length, "hook")}: ${listNames(hooks)}. If no controller removes a hook, the Machine stays for good, and may get no successor.`,
  ];
}
