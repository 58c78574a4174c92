import type { PlanRequest } from "@/lib/api/plans";
import { ObjectCache } from "@/lib/capi/cache/object-cache";
import type { Diagnosis } from "@/lib/diagnosis/diagnosis";
import { CRD } from "@/lib/kube/kinds";
import { seconds } from "@/lib/kube/time";
import { remedyById } from "@/lib/remedies";
import { planRemedy, type Planned } from "@/lib/remedies/plan";
import { findTarget, parseTarget } from "@/lib/remedies/target";
import type { WorkloadReading } from "@/lib/workloads/workload";
import { noSuchManagementCluster, type Fleet } from "@/server/fleet/fleet";
import type { Reading, Source } from "@/server/sources/source";

/** How often to read and plan again when an object changes between the read and the write. */
export const CONFLICT_RETRIES = 2;

const MOST_AGE = seconds(2);

export function sourceNamed(fleet: Fleet, name: string): Source {
  const source = fleet.sourceNamed(name);
  if (!source) throw noSuchManagementCluster(name);
  return source;
}

function cacheOf({ name }: Source, { objects, syncStatus }: Reading): ObjectCache {
  const cache = new ObjectCache(name);
  for (const object of objects) cache.put(object);
  cache.setSyncStatus(syncStatus);
  return cache;
}

/** The object's namespace in every management cluster, read past the cache. Outside `home` only twins matter. */
export async function diagnoseAfresh(
  fleet: Fleet,
  { remedy, object }: Pick<PlanRequest, "remedy" | "object">,
  home?: Source,
): Promise<Diagnosis> {
  const own = parseTarget(object).namespace;
  const namespace = own === "" || remedyById(remedy).readsEverything ? undefined : own;
  async function read(source: Source): Promise<ObjectCache> {
    const onlyIfClusters = home !== undefined && source !== home;
    const knownCrds = fleet.diagnosis.reader(source.name)?.ofKind(CRD);
    return cacheOf(source, await source.readFresh(namespace, { onlyIfClusters, knownCrds }));
  }
  const others = await Promise.all(fleet.sources.filter((source) => source !== home).map(read));
  // Last, so that waiting for a slow management cluster does not age what the guards rest on most.
  const diagnosis = fleet.diagnosisOf(home ? [await read(home), ...others] : others);
  diagnosis.run(Date.now());
  return diagnosis;
}

export function planOn(
  diagnosis: Diagnosis,
  source: Source,
  request: PlanRequest,
  given: { plannedAt?: number; workloadReading?: WorkloadReading } = {},
): Planned {
  const { name, kubeconfig, context, apiHost } = source;
  const now = diagnosis.timeIn(name, Date.now());
  return planRemedy(diagnosis, request, { now, kubeconfig, context, apiHost, ...given });
}

export const readsWorkload = (source: Source, { remedy }: PlanRequest): boolean =>
  source.readWorkload !== undefined && remedyById(remedy).readsWorkload === true;

/** `plannedAt` is the time that the steps write. */
export async function planAfresh(fleet: Fleet, request: PlanRequest, plannedAt?: number): Promise<Planned> {
  remedyById(request.remedy);
  const source = sourceNamed(fleet, request.managementCluster);
  const diagnosis = await diagnoseAfresh(fleet, request, source);
  const reader = diagnosis.reader(source.name);
  const cluster = reader && readsWorkload(source, request) && findTarget(reader, request.object).cluster;
  if (!cluster) return planOn(diagnosis, source, request, { plannedAt });

  const startedAt = performance.now();
  const workloadReading = await source.readWorkload?.(cluster, "single");
  // A slow workload cluster must not age what the guards rest on most.
  const current = performance.now() - startedAt > MOST_AGE ? await diagnoseAfresh(fleet, request, source) : diagnosis;
  return planOn(current, source, request, { plannedAt, workloadReading });
}
