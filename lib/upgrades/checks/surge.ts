// A rollout creates a Machine before it deletes one, so it needs a spare address or host.
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import { AddressClaim } from "@/lib/capi/model/address-claim";
import type { Cluster } from "@/lib/capi/model/cluster";
import type { MachineGroup } from "@/lib/capi/model/machine-group";
import { referencesOf } from "@/lib/capi/model/references";
import { ADDRESS_CLAIM } from "@/lib/capi/names";
import { providerOf } from "@/lib/capi/providers";
import { groupById } from "@/lib/diagnosis/finding";
import { numberAt } from "@/lib/kube/fields";
import { keyOf, objectKey, type ObjectRef } from "@/lib/kube/identity";
import { groupsOf, nameOf, rollingLimitsOf } from "@/lib/upgrades/groups";
import { failure, unchecked, warning, type Obstacle } from "./check";

/** What one group takes from one stock while it rolls out. */
export interface Demand {
  group: string;
  /** An address pool, or the template that selects hosts. */
  stock: { type: "pool" | "hosts"; ref: ObjectRef };
  perMachine: number;
  surge: number;
  /** It may delete an old Machine first, and take what that frees. */
  mayShrink: boolean;
}

/** The pools from which a group's present Machines have their addresses. Its next ones are taken to do the same. */
function poolsOf(cluster: Cluster, group: MachineGroup): Pick<Demand, "stock" | "perMachine">[] {
  const most = new Map<string, Pick<Demand, "stock" | "perMachine">>();
  for (const machine of group.machines) {
    const pools = machine.subtree.flatMap((part) =>
      part instanceof AddressClaim && part.poolRef ? cluster.reader.resolve(part.poolRef) : [],
    );
    for (const [key, [ref, ...others]] of groupById(pools, objectKey)) {
      const perMachine = Math.max(others.length + 1, most.get(key)?.perMachine ?? 0);
      most.set(key, { stock: { type: "pool", ref }, perMachine });
    }
  }
  return [...most.values()];
}

const hostsOf = ({ object }: MachineGroup): Pick<Demand, "stock" | "perMachine">[] =>
  referencesOf(object)
    .filter(({ target }) => target.kind.endsWith("MachineTemplate") && providerOf(target).hosts)
    .map(({ target }) => ({ stock: { type: "hosts", ref: target }, perMachine: 1 }));

export const demandsOf = (cluster: Cluster): Demand[] =>
  groupsOf(cluster).flatMap((group) => {
    const { surge, unavailable } = rollingLimitsOf(group);
    if (surge === 0 || group.replacesOnDelete) return [];
    const limits = { group: nameOf(group), surge, mayShrink: unavailable > 0 };
    return [...poolsOf(cluster, group), ...hostsOf(group)].map((use) => ({ ...use, ...limits }));
  });

interface Stock {
  /** The same for demands that draw on the same addresses or hosts. */
  key: string;
  name: string;
  /** Absent if it cannot be read. */
  free?: number;
}

function readStock(reader: CacheReader, { type, ref }: Demand["stock"]): Stock {
  const object = reader.visibility(ref, ref.namespace) === "listed" ? reader.get(ref) : undefined;
  const kind = type === "hosts" ? providerOf(ref).hosts : undefined;
  if (!kind)
    return {
      key: objectKey(ref),
      name: `addresses in ${nameOf(ref)}`,
      free: numberAt(object, "status.ipAddresses.free"),
    };
  const name = `${kind.kind.kind}s for ${nameOf(ref)}`;
  if (!object || reader.visibility(kind.kind, ref.namespace) !== "listed") return { key: objectKey(ref), name };
  const free = reader
    .ofKind(kind.kind)
    .filter((host) => host.metadata.namespace === ref.namespace && kind.isFreeFor(object, host));
  return { key: free.map(keyOf).join(), name, free: free.length };
}

/** The addresses and hosts of one management cluster, and what the clusters that are checked together ask of them. */
export class Stocks {
  private readonly stocks = new Map<string, Stock>();
  private readonly asked = new Map<string, { clusters: number; amount: number }>();

  constructor(
    private readonly reader: CacheReader,
    demandsOfEach: readonly (readonly Demand[])[],
  ) {
    for (const demands of demandsOfEach) if (demands.length > 0) this.add(demands);
  }

  /** A cluster's groups are taken to roll one after another. */
  private add(demands: readonly Demand[]): void {
    for (const [key, onOne] of groupById(demands, (demand) => this.stockOf(demand).key)) {
      const { clusters = 0, amount = 0 } = this.asked.get(key) ?? {};
      const peak = Math.max(...onOne.map(({ perMachine, surge }) => perMachine * surge));
      this.asked.set(key, { clusters: clusters + 1, amount: amount + peak });
    }
  }

  /** Nothing for a cluster that is known to use neither. */
  check(namespace: string, demands: readonly Demand[]): Obstacle[] | undefined {
    const obstacles = demands.flatMap((demand) => this.shortage(demand));
    if (this.reader.visibility(ADDRESS_CLAIM, namespace) !== "listed")
      return [...obstacles, unchecked("IPAddressClaims cannot be seen, so neither can the pools that it uses")];
    return demands.length > 0 ? obstacles : undefined;
  }

  private stockOf({ stock }: Demand): Stock {
    const read = this.stocks.get(objectKey(stock.ref)) ?? readStock(this.reader, stock);
    this.stocks.set(objectKey(stock.ref), read);
    return read;
  }

  private shortage(demand: Demand): Obstacle[] {
    const { group, perMachine, surge, mayShrink, stock } = demand;
    const { key, name, free } = this.stockOf(demand);
    if (free === undefined) return [unchecked(`The free ${name} cannot be counted`, stock.ref)];
    const supply = `Free ${name}: ${free}`;
    if (free < perMachine && !mayShrink)
      return [failure(`${supply}, and ${group} needs ${perMachine} before it deletes a Machine`, stock.ref)];
    if (free < perMachine * surge)
      return [warning(`${supply}, and ${group} would take ${perMachine * surge} at once`, stock.ref)];
    const { clusters = 0, amount = 0 } = this.asked.get(key) ?? {};
    return amount > free && clusters > 1
      ? [warning(`${supply}, and ${clusters} of these clusters would take ${amount} if upgraded together`, stock.ref)]
      : [];
  }
}
