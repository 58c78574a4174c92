import { blockedBy, hostOf, isVital } from "@/lib/capi/analysis/blocked-by";
import { healthOf, isSettled } from "@/lib/capi/analysis/health";
import { Cluster } from "@/lib/capi/model/cluster";
import { Machine } from "@/lib/capi/model/machine";
import { MachineDeployment, MachineGroup, MachinePool, MachineSet } from "@/lib/capi/model/machine-group";
import { isCredential, needsOf, type Need } from "@/lib/capi/model/needs";
import type { Resource } from "@/lib/capi/model/resource";
import { CLUSTER_CLASS, LABEL } from "@/lib/capi/names";
import { objectKey } from "@/lib/kube/identity";
import { hasLabel } from "@/lib/kube/object";
import { earliest, latest, minutes } from "@/lib/kube/time";
import { cite, defineRule, type Detection } from "./rule";

interface Lack {
  user: Resource;
  need: Need;
  /** False where only a future Machine would suffer. */
  isBlocking: boolean;
}

/** An old MachineSet makes no more Machines. Before Cluster API v1.9, though, it cannot scale down without its templates. */
function isRetired(resource: Resource): boolean {
  const { parent } = resource;
  if (!(resource instanceof MachineSet) || !(parent instanceof MachineDeployment) || parent.currentSet === resource)
    return false;
  return resource.machines.length === 0 || resource.conditions.some(({ family }) => family === "v1beta2");
}

/** A shortcut past most of a healthy fleet: a running Machine that has its parts, and its bootstrap config. */
function needsNothingMore(resource: Resource): boolean {
  const machine =
    resource.parent instanceof Machine && resource.parent.bootstrap?.target === resource ? resource.parent : resource;
  return machine instanceof Machine && machine.hasInfrastructure && machine.links.every(({ target }) => target);
}

/** It stays true between two Machines of a remediation loop, when none exists that could be seen to wait. */
function wantsMachine(group: MachineGroup): boolean {
  const provisioned = group.machines.filter((it) => it.hasInfrastructure && !it.isDeleting && !group.isOutdated(it));
  return !(group instanceof MachinePool) && !group.isRolloutHeld && provisioned.length < (group.desired ?? 0);
}

function lackOf(user: Resource, need: Need): Lack[] {
  const host = hostOf(user);
  const isPart = user.links.some(({ ref }) => objectKey(ref) === objectKey(need.ref));
  const lack = (isBlocking: boolean) => [{ user, need, isBlocking }];
  // Deleting needs the cloud's credentials and nothing else.
  if (user.ownerChain.some(({ isDeleting }) => isDeleting))
    return isCredential(need) && !need.from.kind.endsWith("Template") ? lack(true) : [];
  // Core marks a Machine failed when its server's object goes, and that finding offers the repair.
  if (isPart) return user instanceof Machine && user.failure ? [] : lack(true);
  if (isCredential(need) || need.ref.kind.endsWith("Template") || need.ref.kind === CLUSTER_CLASS.kind)
    return lack(true);
  // What a server was made from is not needed again once it runs.
  if (host instanceof Machine) return host.hasInfrastructure ? [] : lack(true);
  return lack(host instanceof MachineGroup ? wantsMachine(host) : user.isProvisioned === false);
}

/** The topology controller reads the template of each group that it owns, and fails if one is missing. */
const stopsTopology = ({ user, need }: Lack): boolean =>
  need.ref.kind.endsWith("Template") && hasLabel(user.object, LABEL.topologyOwned);

function heldUp(cluster: Cluster, { user, need }: Lack): Resource[] {
  if (user instanceof Cluster || (isCredential(need) && user.parent === cluster && !hostOf(user))) return [cluster];
  return user.parent instanceof MachineDeployment ? [user.parent] : blockedBy(user);
}

/** The reference is no older than its user, and a template was still there when a Machine was last made from it. */
function lastNotMissing({ user, need }: Lack): number | undefined {
  const isOwnTemplate = user instanceof MachineGroup && need.ref.kind.endsWith("Template");
  const made = isOwnTemplate ? user.machines.filter((machine) => !user.isOutdated(machine)) : [];
  return latest([user, ...made].map(({ createdAt }) => createdAt));
}

function toDetection(cluster: Cluster, lacks: [Lack, ...Lack[]]): Detection {
  const { ref } = lacks[0].need;
  const blocking = lacks.filter(({ isBlocking }) => isBlocking);
  const ailing = blocking.map(({ user }) => healthOf(hostOf(user) ?? user)).filter((health) => !isSettled(health));
  const holders = cluster.reader
    .others()
    .filter((reader) => reader.visibility(ref, ref.namespace) === "listed" && reader.get(ref));
  return {
    object: ref,
    owner: cluster,
    // Nothing records when an object was deleted.
    since: earliest(lacks.map(lastNotMissing)),
    undated: true,
    unblockedAt: earliest(ailing.map(({ since }) => since)),
    severity:
      blocking.length === 0
        ? "info"
        : ailing.length > 0 && blocking.some(({ user }) => isVital(user) || user === cluster)
          ? "critical"
          : "warning",
    summary: `${ref.kind} ${ref.name} does not exist, and ${blocking.length > 0 ? "the cluster needs it" : "the next new Machine will need it"}`,
    evidence: [
      ...holders.map(({ managementCluster }) => ({
        ...cite(ref, `It is still in ${managementCluster}, so a move may have left it behind`),
        managementCluster,
      })),
      ...lacks.map(({ need }) => cite(need.from, `${need.path} names ${ref.kind} ${ref.name}`)),
    ],
    advice:
      holders.length > 0
        ? "Create it here from the other management cluster's copy, without its uid, owners and status. Do not delete it there until you know that doing so leaves its cloud resource alone."
        : "Create it again under the same name, or point the reference at one that exists. The controllers then go on by themselves.",
    blocks: blocking.flatMap((lack) => heldUp(cluster, lack)),
    alsoBlocks: blocking.some(stopsTopology) ? [cluster] : undefined,
  };
}

export const missingReference = defineRule({
  id: "missing-reference",
  scope: "cluster",
  severity: "warning",
  explains: ["provisioning", "topology-blocked", "loop", "generic"],
  tenantSummary: "An object that the cluster needs does not exist",
  patience: minutes(5),
  detect(cluster) {
    if (cluster.isPartial) return [];
    const own = new Set(cluster.resources.map(({ key }) => key));
    const byObject = new Map<string, [Lack, ...Lack[]]>();
    for (const user of cluster.resources.filter((resource) => !isRetired(resource) && !needsNothingMore(resource))) {
      const missing = needsOf(cluster.reader, user.object, (key) => own.has(key)).filter(
        ({ state }) => state === "missing",
      );
      for (const lack of missing.flatMap((need) => lackOf(user, need))) {
        byObject.set(objectKey(lack.need.ref), [lack, ...(byObject.get(objectKey(lack.need.ref)) ?? [])]);
      }
    }
    return [...byObject.values()].map((lacks) => toDetection(cluster, lacks));
  },
});
