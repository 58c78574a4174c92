// A rollout creates a Machine before it deletes one, so it needs a spare address, host, or place in a quota.
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import type { Cluster } from "@/lib/capi/model/cluster";
import { MachineDeployment, MachinePool, type MachineGroup } from "@/lib/capi/model/machine-group";
import { needsOf } from "@/lib/capi/model/needs";
import { referencesOf } from "@/lib/capi/model/references";
import { groupsOf, rollingLimitsOf } from "@/lib/capi/model/rollout";
import { ADDRESS_CLAIM, MACHINE_SET } from "@/lib/capi/names";
import { providerOf } from "@/lib/capi/providers";
import { groupById } from "@/lib/kube/group-by";
import { kindKey, nameOf, objectKey, refTo, type GroupKind, type ObjectRef } from "@/lib/kube/identity";
import { RESOURCE_QUOTA, SECRET } from "@/lib/kube/kinds";
import { failure, unchecked, warning, type Obstacle } from "./check";
import { stockReader, type Stock, type StockRef } from "./stocks";

interface Use extends StockRef {
  perMachine: number;
}

/** What one group takes from one stock while it rolls out. */
interface Demand extends Use {
  group: ObjectRef;
  surge: number;
  /** The group may delete an old Machine first, and take what that frees. */
  mayShrink: boolean;
}

/** The pools that its templates name, and those in which its present Machines have claims. */
function poolsOf({ reader }: Cluster, group: MachineGroup): Use[] {
  const named = needsOf(reader, group.object).flatMap(({ ref }) => (ref.kind.endsWith("IPPool") ? [[ref]] : []));
  const claimed = group.machines.map(({ subtree }) =>
    subtree
      .filter(({ kind }) => kind.endsWith("Claim"))
      .flatMap(({ object }) => referencesOf(object).filter(({ path }) => /^spec\.pool(Ref)?$/.test(path)))
      .map(({ target }) => reader.resolve(target)),
  );
  const most = new Map<string, Use>();
  for (const pools of [...named, ...claimed]) {
    for (const [key, [ref, ...others]] of groupById(pools, objectKey))
      most.set(key, { type: "pool", ref, perMachine: Math.max(others.length + 1, most.get(key)?.perMachine ?? 0) });
  }
  return [...most.values()];
}

const hostsOf = ({ object }: MachineGroup): Use[] =>
  referencesOf(object)
    .filter(({ target }) => target.kind.endsWith("MachineTemplate") && providerOf(target).hosts)
    .map(({ target }) => ({ type: "hosts", ref: target, perMachine: 1 }));

const counted = ({ group, kind }: GroupKind, namespace: string, perMachine = 1): Use => ({
  type: "quota",
  ref: { group, kind, namespace, name: "" },
  perMachine,
});

/** A new Machine is taken to need the same objects as a present one, and a Secret for its bootstrap data. */
function objectsOf({ machines: [machine], namespace }: MachineGroup): Use[] {
  const parts = machine ? [...machine.subtree, SECRET] : [];
  // A host is taken, and not made.
  const made = parts.filter((part) => providerOf(part).hosts?.kind.kind !== part.kind);
  return [...groupById<GroupKind>(made, kindKey).values()].map((alike) => counted(alike[0], namespace, alike.length));
}

export const demandsOf = (cluster: Cluster): Demand[] =>
  groupsOf(cluster).flatMap((owner) => {
    const group = refTo(owner.object);
    const { surge, unavailable } = rollingLimitsOf(owner);
    const surges = surge > 0 && !owner.replacesOnDelete;
    const objects = owner instanceof MachinePool ? [] : objectsOf(owner);
    const uses = surges ? [...poolsOf(cluster, owner), ...hostsOf(owner), ...objects] : [];
    // The new MachineSet comes first, whatever the strategy.
    const sets = owner instanceof MachineDeployment ? [counted(MACHINE_SET, owner.namespace)] : [];
    return [
      ...uses.map((use) => ({ group, surge, mayShrink: unavailable > 0, ...use })),
      ...sets.map((use) => ({ group, surge: 1, mayShrink: false, ...use })),
    ];
  });

/** The stocks of one management cluster, and what the clusters that are checked together ask of them. */
export class Stocks {
  private readonly read: ReturnType<typeof stockReader>;
  private readonly asked = new Map<string, { clusters: number; amount: number }>();

  constructor(
    private readonly reader: CacheReader,
    demandsOfEach: readonly (readonly Demand[])[],
  ) {
    this.read = stockReader(reader);
    for (const demands of demandsOfEach) this.add(demands);
  }

  /** The shortages that a cluster would meet. Undefined if it is known to draw on no limited stock. */
  check(namespace: string, demands: readonly Demand[]): Obstacle[] | undefined {
    const { reader } = this;
    const limited = this.limited(demands);
    // Few dumps take ResourceQuotas along, and few namespaces have one, so only a failed read counts.
    const unseen = [
      ...(reader.visibility(ADDRESS_CLAIM, namespace) === "listed" ? [] : [ADDRESS_CLAIM]),
      ...(reader.visibility(RESOURCE_QUOTA, namespace) === "unreadable" ? [RESOURCE_QUOTA] : []),
    ];
    if (limited.length + unseen.length === 0) return undefined;
    return [
      ...limited.flatMap(({ demand, stock }) => this.shortage(demand, stock)),
      ...unseen.map((kind) => unchecked(`${kind.kind}s cannot be seen: ${reader.whyUnlisted(kind, namespace)}`)),
    ];
  }

  private limited(demands: readonly Demand[]): { demand: Demand; stock: Stock }[] {
    return demands.flatMap((demand) => {
      const stock = this.read(demand, demand.group);
      return stock ? { demand, stock } : [];
    });
  }

  /** A cluster's groups are taken to roll one after another. */
  private add(demands: readonly Demand[]): void {
    for (const [key, onOne] of groupById(this.limited(demands), ({ stock }) => stock.key)) {
      const { clusters = 0, amount = 0 } = this.asked.get(key) ?? {};
      const peak = Math.max(...onOne.map(({ demand }) => demand.perMachine * demand.surge));
      this.asked.set(key, { clusters: clusters + 1, amount: amount + peak });
    }
  }

  private shortage({ perMachine, surge, mayShrink, ref, ...demand }: Demand, stock: Stock): Obstacle[] {
    const { key, name, free, whyUncounted } = stock;
    if (free === undefined)
      return [unchecked(`The free ${name} cannot be counted${whyUncounted ? `: ${whyUncounted}` : ""}`, ref)];
    const [supply, group] = [`Free ${name}: ${free}`, nameOf(demand.group)];
    // A quota lies in the cluster's own namespace, so no tenant is kept from reading of it.
    const about = demand.type === "quota" ? undefined : ref;
    if (free < perMachine && !mayShrink)
      return [failure(`${supply}, and ${group} needs ${perMachine} before it deletes a Machine`, about)];
    if (free < perMachine * surge)
      return [warning(`${supply}, and ${group} would take ${perMachine * surge} at once`, about)];
    const { clusters = 0, amount = 0 } = this.asked.get(key) ?? {};
    return amount > free && clusters > 1
      ? [warning(`${supply}, and ${clusters} of these clusters would take ${amount} if upgraded together`, about)]
      : [];
  }
}
