// A move takes a whole namespace, so a step on any of its paused clusters shows that it still runs.
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import { clusterIndexKeyOf } from "@/lib/capi/cache/object-cache";
import { CLUSTER } from "@/lib/capi/names";
import { flagAt, timeAt } from "@/lib/kube/fields";
import { isKind } from "@/lib/kube/identity";
import { claimOn, type KubeObject } from "@/lib/kube/object";
import { latest } from "@/lib/kube/time";

function lastStepAmong(objects: readonly KubeObject[]): number | undefined {
  const paused = objects.filter((object) => isKind(object, CLUSTER) && flagAt(object, "spec.paused"));
  const keys = new Set(paused.map(clusterIndexKeyOf));
  const parts = objects.filter((object) => keys.has(clusterIndexKeyOf(object)));
  const claims = paused.map((cluster) => claimOn(cluster, "paused")).filter((claim) => claim?.manager === "clusterctl");
  return latest([
    ...claims.map((claim) => timeAt(claim, "time")),
    ...parts.flatMap((part) => [
      timeAt(part, "metadata.creationTimestamp"),
      timeAt(part, "metadata.deletionTimestamp"),
    ]),
  ]);
}

/** By epoch and namespace, because each of the namespace's clusters asks after every step. */
const known = new WeakMap<object, Map<string, number | undefined>>();

export function lastStepIn({ reader, namespace }: { reader: CacheReader; namespace: string }): number | undefined {
  reader.dependOnNamespace(namespace);
  const byNamespace = known.get(reader.epoch) ?? new Map<string, number | undefined>();
  if (!byNamespace.has(namespace)) byNamespace.set(namespace, lastStepAmong(reader.inNamespace(namespace)));
  known.set(reader.epoch, byNamespace);
  return byNamespace.get(namespace);
}
