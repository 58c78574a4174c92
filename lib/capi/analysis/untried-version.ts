// A Machine that does not come up is often the first of its version, whose image is missing or broken.
import { listNames } from "@/lib/api/words";
import type { Cluster } from "../model/cluster";
import { perResource } from "../model/resource";
import type { MachineGroup } from "../model/machine-group";
import { differ } from "../versions";

function describe(cluster: Cluster, group: MachineGroup): string | undefined {
  const joined = [...new Set(group.machines.flatMap(({ nodeName, version }) => (nodeName && version) || []))];
  if (joined.length === 0 || !joined.every((version) => differ(version, group.version))) return undefined;
  const untried = `No Machine of ${group.name} has joined at ${group.version} yet, only at ${listNames(joined)}`;
  return differ(cluster.topologyVersion, group.version)
    ? `${untried}. The topology asks for ${cluster.topologyVersion}, and does not pass it on while this upgrade runs`
    : untried;
}

/** For each group that has never had a Node of the version that it asks for, a sentence that says so. */
export const untriedVersionsOf = perResource(
  (cluster: Cluster): ReadonlyMap<MachineGroup, string | undefined> =>
    new Map(cluster.groups.map((group) => [group, describe(cluster, group)])),
);
