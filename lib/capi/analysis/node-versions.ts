// Which Kubernetes versions a cluster's Nodes run, group by group.
import { nameOf } from "@/lib/kube/identity";
import type { Cluster } from "../model/cluster";
import { ControlPlane } from "../model/control-plane";
import type { Machine } from "../model/machine";
import { MachineGroup } from "../model/machine-group";
import { groupsOf, reportedVersionsOf, targetOf } from "../model/rollout";
import { differ, isBehind } from "../versions";

export interface NodeVersions {
  /** Of the group, or of a Machine that belongs to none. */
  name: string;
  isControlPlane: boolean;
  /** The version that its topology, or else its own spec, asks for. */
  asked?: string;
  /** One for each Machine that has its Node. */
  ofMachines: string[];
  /** From the status of a pool or a managed control plane. */
  reported: string[];
  /** It should have Nodes, and nothing reports their version. */
  isSilent: boolean;
}

const versionsOf = (machines: readonly Machine[]): string[] =>
  machines.flatMap((it) => ((it.nodeName || !it.expectsNode) && it.runningVersion ? it.runningVersion : []));

function ofGroup(cluster: Cluster, group: MachineGroup): NodeVersions {
  const [ofMachines, reported] = [versionsOf(group.machines), reportedVersionsOf(group)];
  return {
    name: nameOf(group),
    isControlPlane: group instanceof ControlPlane,
    asked: targetOf(cluster, group),
    ofMachines,
    reported,
    isSilent: group.desired !== 0 && ofMachines.length + reported.length === 0,
  };
}

/** A Machine that stands alone, or whose group is being deleted, still has a Node. */
export function nodeVersionsOf(cluster: Cluster): NodeVersions[] {
  const groups = groupsOf(cluster);
  const isInGroup = ({ ownerChain }: Machine) =>
    ownerChain.some((owner) => owner instanceof MachineGroup && groups.includes(owner));
  const others = cluster.machines
    .filter((machine) => !isInGroup(machine))
    .map((machine) => ({
      name: nameOf(machine),
      isControlPlane: machine.isControlPlane,
      ofMachines: versionsOf([machine]),
      reported: [],
      isSilent: false,
    }));
  return [...groups.map((group) => ofGroup(cluster, group)), ...others];
}

export function oldestWorkerVersion(groups: readonly NodeVersions[]): string | undefined {
  const versions = groups.flatMap((it) => (it.isControlPlane ? [] : [...it.ofMachines, ...it.reported]));
  return versions.reduce((oldest, version) => (isBehind(version, oldest) ? version : oldest), versions[0]);
}

/**
 * Whether a group asks for this version, and runs no other. A cloud may run a newer patch than it was asked for, and
 * chooses the patch of a managed control plane itself.
 */
export const isAt = ({ asked, ofMachines, reported, isControlPlane }: NodeVersions, to: string): boolean =>
  !differ(asked, to) &&
  !ofMachines.some((version) => differ(version, to)) &&
  !reported.some((version) => isBehind(version, isControlPlane ? (asked ?? to) : to));
