// Which changes concern a cluster, and which came shortly before a fault or a rollout.
import type { Change } from "@/lib/api/changes";
import type { Finding } from "@/lib/api/findings";
import { kindsOf } from "@/lib/capi/analysis/cluster-kinds";
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import { controllersOf, providerOfKind } from "@/lib/capi/management/controllers";
import { readCluster } from "@/lib/capi/model/read-cluster";
import { referencesOf } from "@/lib/capi/model/references";
import { PROVIDER } from "@/lib/capi/names";
import { displayName, perKind, refTo } from "@/lib/kube/identity";
import { hours, seconds } from "@/lib/kube/time";

const LOOK_BACK = hours(1);
/** Some changes are dated by when Refloat saw them, which a watch may delay. */
const WATCH_LAG = seconds(10);
const MOST_PRECEDING = 5;

/**
 * Tells what a cluster uses and may share with others: its class, the templates that it and its class name, its
 * providers. It remembers each kind's providers, so use it for one request.
 */
export function sharedObjectsIn(reader: CacheReader): (namespace: string, name: string) => string[] {
  const providersOf = perKind((kind) =>
    controllersOf(reader, kind).flatMap(({ object, ref }) => [
      displayName(refTo(object)),
      displayName({ ...PROVIDER, namespace: ref.namespace, name: providerOfKind(reader, kind) ?? "" }),
    ]),
  );

  return (namespace, name) => {
    const cluster = readCluster(reader, namespace, name);
    if (!cluster) return [];
    const holders = [...cluster.workerGroups, cluster.controlPlane?.target, cluster.clusterClass?.target, cluster];
    const named = holders.flatMap((holder) => (holder ? referencesOf(holder.object) : []));
    return [...new Set([...named.map(({ target }) => displayName(target)), ...kindsOf(cluster).flatMap(providersOf)])];
  };
}

/** Something began between these times. They are equal where its start is recorded. */
export interface Start {
  earliest: number;
  latest: number;
}

export const windowBefore = ({ earliest, latest }: Start): { since: number; until: number } => ({
  since: Math.max(earliest, latest - LOOK_BACK) - LOOK_BACK,
  until: latest + WATCH_LAG,
});

/** Of changes that are newest first, the last to each set of fields, so that an autoscaler cannot push out the rest. */
export function lastOfEach(changes: readonly Change[], most: number): Change[] {
  const subjects = changes.map(({ object, fields }) => [object, ...fields.map(({ field }) => field)].join(" "));
  return changes.filter((_, index) => subjects.indexOf(subjects[index] ?? "") === index).slice(0, most);
}

/** Of changes that lie in `windowBefore`, newest first. */
export const preceding = (changes: readonly Change[], { latest }: Start): Change[] =>
  lastOfEach(
    changes.filter(({ at, atIsUpperBound }) => atIsUpperBound || Date.parse(at) <= latest),
    MOST_PRECEDING,
  );

export const startOf = (
  { since, sinceIsLowerBound }: Pick<Finding, "since" | "sinceIsLowerBound">,
  openedAt: number,
): Start => ({
  earliest: Date.parse(since),
  latest: sinceIsLowerBound ? openedAt : Date.parse(since),
});
