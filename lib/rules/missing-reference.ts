import { listNames } from "@/lib/api/words";
import { blockedBy, hostOf } from "@/lib/capi/analysis/blocked-by";
import { Cluster } from "@/lib/capi/model/cluster";
import { Machine } from "@/lib/capi/model/machine";
import { MachineDeployment, MachineGroup, MachinePool, MachineSet } from "@/lib/capi/model/machine-group";
import { isCredential, needsOf, type Need } from "@/lib/capi/model/needs";
import { Resource } from "@/lib/capi/model/resource";
import { CLUSTER_CLASS, LABEL } from "@/lib/capi/names";
import { objectKey, type ObjectRef } from "@/lib/kube/identity";
import { hasLabel } from "@/lib/kube/object";
import { earliest, latest, minutes } from "@/lib/kube/time";
import { orReplace } from "./replacement";
import { cite, defineRule, offer, type Citation, type Detection } from "./rule";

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

const MOST_NAMESAKES = 3;

const isPartOf = (user: Resource, need: Need): boolean =>
  user.links.some(({ ref }) => objectKey(ref) === objectKey(need.ref));

function lackOf(user: Resource, need: Need): Lack[] {
  const host = hostOf(user);
  const lack = (isBlocking: boolean) => [{ user, need, isBlocking }];
  // Deleting needs the cloud's credentials and nothing else.
  if (user.ownerChain.some(({ isDeleting }) => isDeleting))
    return isCredential(need) && !need.from.kind.endsWith("Template") ? lack(true) : [];
  // Core marks a Machine failed when its server's object goes, and that finding offers the repair.
  if (isPartOf(user, need)) return user instanceof Machine && user.failure ? [] : lack(true);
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

/** Where an absent object may be instead. Each is cited by itself, so that a tenant sees only those in scope. */
function citeNamesakes({ reader }: Cluster, ref: ObjectRef): { moved: Citation[]; misplaced: Citation[] } {
  const holders = reader
    .others()
    .filter((other) => other.visibility(ref, ref.namespace) === "listed" && other.get(ref));
  const namesakes = reader.named(ref, ref.name).map((object) => new Resource(object));
  return {
    moved: holders.map(({ managementCluster }) => ({
      ...cite(ref, `It is still in ${managementCluster}, so a move may have left it behind`),
      managementCluster,
    })),
    misplaced: namesakes
      .sort((a, b) => (b.createdAt ?? 0) - (a.createdAt ?? 0))
      .slice(0, MOST_NAMESAKES)
      .map((it) =>
        cite(it, `One of this name is in the namespace ${it.namespace}. Was it meant for ${ref.namespace}?`),
      ),
  };
}

/** A Machine's infrastructure and bootstrap objects are made once, together with it. */
const machineOfPart = ({ user, need }: Lack): Machine | undefined =>
  user instanceof Machine && user.parent instanceof MachineGroup && isPartOf(user, need) ? user : undefined;

function toDetection(cluster: Cluster, lacks: [Lack, ...Lack[]]): Detection {
  const { ref } = lacks[0].need;
  const blocking = lacks.filter(({ isBlocking }) => isBlocking);
  const blocks = blocking.flatMap((lack) => heldUp(cluster, lack));
  const { moved, misplaced } = citeNamesakes(cluster, ref);
  const machine = moved.length === 0 ? machineOfPart(lacks[0]) : undefined;
  const wake = blocking.map(({ user }) => user).filter((user) => !(user instanceof MachineDeployment));
  const common = {
    object: ref,
    owner: cluster,
    // Nothing records when an object was deleted.
    since: earliest(lacks.map(lastNotMissing)),
    undated: true,
    severity: blocking.length === 0 ? ("info" as const) : undefined,
    stopsRepair: (blocks.includes(cluster) && blocking.some(({ need }) => isCredential(need))) || undefined,
    evidence: [
      ...moved,
      ...lacks.map(({ need }) => cite(need.from, `${need.path} names ${ref.kind} ${ref.name}`)),
      ...misplaced,
    ],
    blocks,
    alsoBlocks: blocking.some(stopsTopology) ? [cluster] : undefined,
  };
  if (machine) {
    const lost = listNames(machine.links.filter(({ state }) => state === "missing").map((link) => link.ref.kind));
    return {
      ...common,
      owner: machine,
      groupKey: machine.key,
      summary: `Machine ${machine.name} has lost its ${lost}`,
      ...orReplace(machine, "No controller makes a Machine's own parts a second time.", "To get new ones"),
    };
  }
  return {
    ...common,
    summary: `${ref.kind} ${ref.name} does not exist, and ${blocking.length > 0 ? "the cluster needs it" : "the next new Machine will need it"}`,
    advice:
      moved.length > 0
        ? "Create it here from the other management cluster's copy, without its uid, owners and status. Do not delete it there until you know that doing so leaves its cloud resource alone."
        : "Create it under this name, or point the reference at one that exists.",
    onceCleared: {
      summary: `${ref.kind} ${ref.name} was missing`,
      advice: "Nothing is missing any more.",
      remedies: wake.map((user) =>
        offer("reconcile-now", user, "Its controller may not try again for up to 17 minutes, so wake it."),
      ),
    },
  };
}

export const missingReference = defineRule({
  id: "missing-reference",
  scope: "cluster",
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
