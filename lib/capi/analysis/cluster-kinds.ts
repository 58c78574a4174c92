import { sameKind, type GroupKind, type ObjectRef } from "@/lib/kube/identity";
import { AddressClaim } from "../model/address-claim";
import type { Cluster } from "../model/cluster";
import { ControlPlane } from "../model/control-plane";
import { MachineGroup, MachinePool } from "../model/machine-group";
import { perResource, type Resource } from "../model/resource";
import { CLUSTER, MACHINE, MACHINE_DEPLOYMENT, MACHINE_HEALTH_CHECK, MACHINE_POOL, MACHINE_SET } from "../names";
import { providerOf } from "../providers";

/** Any cluster may have objects of these kinds, so they count even where none is visible. */
const CORE_KINDS = [CLUSTER, MACHINE, MACHINE_SET, MACHINE_DEPLOYMENT, MACHINE_POOL, MACHINE_HEALTH_CHECK];

function distinct(...lists: (readonly GroupKind[])[]): GroupKind[] {
  const found: GroupKind[] = [];
  for (const list of lists)
    for (const next of list)
      if (!found.some((known) => sameKind(known, next))) found.push({ group: next.group, kind: next.kind });
  return found;
}

/** The references whose targets are not there. */
export const danglingLinksOf = perResource((cluster: Cluster) => {
  const dangling: { from: Resource; ref: ObjectRef }[] = [];
  for (const from of cluster.resources)
    for (const { ref, target } of from.links) if (!target) dangling.push({ from, ref });
  return dangling;
});

/** The kinds that a cluster is made of. */
export function kindsOf(cluster: Cluster): GroupKind[] {
  const named = distinct(
    CORE_KINDS,
    cluster.resources,
    danglingLinksOf(cluster).map(({ ref }) => ref),
  );
  return distinct(
    named,
    named.flatMap((parent) => providerOf(parent).createsBelow?.[parent.kind] ?? []),
  );
}

/** The kinds that serve a cluster without being part of it: its add-ons, and the pools that its addresses come from. */
export const servingKindsOf = ({ addons, resources }: Cluster): GroupKind[] =>
  distinct(
    addons,
    resources.flatMap((claim) => (claim instanceof AddressClaim && claim.poolRef) || []),
  );

/** A pool's replicas need not be Machines, and a hosted control plane's are Pods. */
function countsMachines(group: Resource): boolean {
  if (!(group instanceof MachineGroup) || group instanceof MachinePool) return false;
  return group.replicas > 0 && !(group instanceof ControlPlane && group.isManaged);
}

/** Kinds that the cluster is known to have objects of, and that the source does not list at all. */
export function unlistedKindsOf(cluster: Cluster): GroupKind[] {
  const expectsMachines = cluster.resources.some(countsMachines);
  const expected = [
    ...danglingLinksOf(cluster).flatMap(({ ref }) => (ref.name ? ref : [])),
    ...(expectsMachines ? [MACHINE] : []),
  ];
  return distinct(expected).filter((kind) => cluster.reader.visibility(kind, cluster.namespace) === "unlisted");
}
