import { count } from "@/lib/api/words";
import { claimsOnFullPools, type UnmetClaim } from "@/lib/capi/analysis/address-pools";
import { blockedBy } from "@/lib/capi/analysis/blocked-by";
import type { Cluster } from "@/lib/capi/model/cluster";
import { groupById } from "@/lib/kube/group-by";
import { objectKey } from "@/lib/kube/identity";
import { earliest, minutes } from "@/lib/kube/time";
import { cite, defineRule, type Detection } from "./rule";

function toDetection(cluster: Cluster, unmet: [UnmetClaim, ...UnmetClaim[]]): Detection {
  const [{ pool, total }] = unmet;
  const claims = unmet.map(({ claim }) => claim);
  return {
    object: pool,
    owner: cluster,
    since: earliest(claims.map(({ createdAt }) => createdAt)),

    summary: `${pool.kind} ${pool.name} has no free address`,
    evidence: [
      ...(total === undefined ? [] : [cite(pool, `Has ${count(total, "address", "addresses")}, and none is free`)]),
      ...claims.map((claim) => cite(claim, `Waits for an address from ${pool.name}`)),
    ],
    advice:
      "Add addresses to the pool, or free some by scaling down. A rollout needs a spare address for each Machine that it adds first. Replacing the waiting Machine will not help.",
    blocks: claims.flatMap(blockedBy),
  };
}

export const addressPoolExhausted = defineRule({
  id: "address-pool-exhausted",
  scope: "cluster",
  explains: ["provisioning", "loop", "generic"],
  tenantSummary: "An address pool that the cluster needs has no free address",
  patience: minutes(10),
  detect(cluster) {
    if (cluster.isDeleting) return [];
    const unmet = claimsOnFullPools(cluster.reader, cluster.resources);
    return [...groupById(unmet, ({ pool }) => objectKey(pool)).values()].map((alike) => toDetection(cluster, alike));
  },
});
