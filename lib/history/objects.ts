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
const lineOf = ({ about, reason, firstSeen, lastSeen = 0 }: KubeEvent) =>
  [objectKey(about), reason, Math.floor((firstSeen ?? lastSeen) / hours(1))] as const;

export function warningOf(event: KubeEvent): Observation[] {
  const { type, about, reason, message, count, lastSeen } = event;
  if (type !== "Warning" || lastSeen === undefined) return [];
  return [
    {
      id: idOf(...lineOf(event)),
      at: lastSeen,
      type: "event",
      tone: "warning",
      object: displayName(about),
      summary: `${reason || "Warning"}${count > 1 ? `, ${count} times` : ""}`,
      detail: shorten(message),
    },
  ];
}

/**
 * The lines of a cluster's Warning events, newest first, down to `limit` lines before `upTo`. A line costs far more
 * than an Event, and a cluster may have a hundred thousand of those. `completeFrom` is set if older ones are left out.
 */
export function warningsOfCluster(
  cluster: Cluster,
  upTo: number,
  limit: number,
): { warnings: Observation[]; completeFrom?: number } {
  const events = cluster.resources
    .flatMap((resource) => cluster.eventsAbout(resource))
    .filter(({ type }) => type === "Warning")
    .sort((a, b) => (a.lastSeen ?? 0) - (b.lastSeen ?? 0))
    .reverse();
  const lines = new Set<string>();
  const warnings: Observation[] = [];
  let older = 0;
  for (const event of events) {
    const last = warnings.at(-1);
    if (older >= limit && event.lastSeen !== last?.at) return { warnings, completeFrom: last?.at };
    const line = lineOf(event).join(" ");
    if (lines.has(line)) continue;
    lines.add(line);
    warnings.push(...warningOf(event));
    if ((event.lastSeen ?? 0) < upTo) older++;
  }
  return { warnings };
}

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
