// Derives timeline entries from an object's own timestamps, and from a change to the object.
import { isDeepStrictEqual } from "node:util";
import type { Cluster } from "@/lib/capi/model/cluster";
import { Resource } from "@/lib/capi/model/resource";
import { CLUSTER, MACHINE } from "@/lib/capi/names";
import type { KubeEvent } from "@/lib/kube/events";
import { displayName, objectKey, sameKind } from "@/lib/kube/identity";
import type { KubeObject } from "@/lib/kube/object";
import { hours } from "@/lib/kube/time";
import { changedConditions, currentConditions, type ConditionChanges } from "./conditions";
import { idOf, shorten, type Observation } from "./observation";

function lifeEvent(resource: Resource, what: string, at: number | undefined): Observation[] {
  if (at === undefined || ![MACHINE, CLUSTER].some((kind) => sameKind(resource, kind))) return [];
  const id = idOf(resource.key, resource.object.metadata.uid, what);
  return [
    { id, at, type: "lifecycle", tone: "info", object: displayName(resource), summary: `${resource.kind} ${what}` },
  ];
}

const lifeOf = (resource: Resource): Observation[] => [
  ...lifeEvent(resource, "created", resource.createdAt),
  ...lifeEvent(resource, "deletion began", resource.deletingSince),
];

export const pastOf = (resource: Resource): Observation[] => [...lifeOf(resource), ...currentConditions(resource)];

/** A request id in the message makes a new Event of each attempt, so those that begin in one hour share a line. */
export function warningOf({ type, about, reason, message, count, firstSeen, lastSeen }: KubeEvent): Observation[] {
  if (type !== "Warning" || lastSeen === undefined) return [];
  return [
    {
      id: idOf(objectKey(about), reason, Math.floor((firstSeen ?? lastSeen) / hours(1))),
      at: lastSeen,
      type: "event",
      tone: "warning",
      object: displayName(about),
      summary: `${reason || "Warning"}${count > 1 ? `, ${count} times` : ""}`,
      detail: shorten(message),
    },
  ];
}

/** The timeline as far as the objects themselves still show it. */
export const pastOfCluster = (cluster: Cluster): Observation[] =>
  cluster.resources.flatMap((resource) => [...pastOf(resource), ...cluster.eventsAbout(resource).flatMap(warningOf)]);

export interface TimelineUpdate extends Pick<ConditionChanges, "abnormal"> {
  /** What happened just now. */
  news: Observation[];
  /** What the object showed before, and shows no longer. */
  forgotten: Observation[];
  /** Conditions that say the same with a later time, as they were before. */
  retimed: Observation[];
}

export function changeOf(
  before: KubeObject | undefined,
  after: KubeObject | undefined,
  now: number,
  abnormalBefore: readonly string[] = [],
): TimelineUpdate {
  const [old, current] = [before, after].map((object) => object && new Resource(object));
  const present = current ? pastOf(current) : [];
  if (!old) return { news: present, forgotten: [], retimed: [], abnormal: [] };
  if (!current || before?.metadata.uid !== after?.metadata.uid)
    return { news: [...lifeEvent(old, "is gone", now), ...present], forgotten: pastOf(old), retimed: [], abnormal: [] };
  const deletion = !old.isDeleting && current.isDeleting ? lifeOf(current) : [];
  const shown = new Set(present.map(({ id }) => id));
  const dropped = pastOf(old).filter(({ id }) => !shown.has(id));
  const isRetimed = ({ series }: Observation) =>
    series !== undefined && present.some((other) => isDeepStrictEqual(other.series, series));
  const { news, abnormal } = changedConditions(old, current, now, abnormalBefore);
  return {
    news: [...deletion, ...news],
    abnormal,
    forgotten: dropped.filter((seen) => !isRetimed(seen)),
    retimed: dropped.filter(isRetimed),
  };
}
