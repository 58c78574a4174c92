import { hasReason } from "@/lib/kube/conditions";
import { numberAt } from "@/lib/kube/fields";
import type { ObjectRef } from "@/lib/kube/identity";
import type { CacheReader } from "../cache/cache-reader";
import { AddressClaim } from "../model/address-claim";
import type { Resource } from "../model/resource";

export interface UnmetClaim {
  claim: AddressClaim;
  pool: ObjectRef;
  /** How many addresses the pool has, if it counts them. */
  total?: number;
}

/** The claims among these objects that wait for a pool with no free address. */
export function claimsOnFullPools(reader: CacheReader, resources: readonly Resource[]): UnmetClaim[] {
  return resources.flatMap((claim) => {
    if (!(claim instanceof AddressClaim) || claim.isProvisioned || claim.isDeleting || !claim.poolRef) return [];
    const pool = reader.resolve(claim.poolRef);
    const object = reader.get(pool);
    const isFull =
      numberAt(object, "status.ipAddresses.free") === 0 || claim.conditionsOf("Ready").some(hasReason("PoolExhausted"));
    return isFull ? [{ claim, pool, total: numberAt(object, "status.ipAddresses.total") }] : [];
  });
}
