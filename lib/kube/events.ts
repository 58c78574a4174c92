import { numberAt, textAt, timeAt, valueAt } from "./fields";
import { groupOf, readRef, type ObjectRef } from "./identity";
import type { KubeObject } from "./object";
import { earliest, latest } from "./time";

export interface KubeEvent {
  name: string;
  about: ObjectRef;
  aboutUid?: string;
  type: string;
  reason: string;
  message: string;
  count: number;
  firstSeen?: number;
  lastSeen?: number;
}

export const isEvent = ({ kind, apiVersion }: KubeObject): boolean =>
  kind === "Event" && ["", "events.k8s.io"].includes(groupOf(apiVersion));

/** Reads an Event of either API group. */
export function readEvent(event: KubeObject): KubeEvent | undefined {
  const subject = valueAt(event, "involvedObject") ?? valueAt(event, "regarding");
  const about = readRef(subject, event.metadata.namespace ?? "");
  if (!about) return undefined;
  const times = [
    "firstTimestamp",
    "lastTimestamp",
    "deprecatedFirstTimestamp",
    "deprecatedLastTimestamp",
    "eventTime",
    "series.lastObservedTime",
  ].map((path) => timeAt(event, path));
  const created = timeAt(event, "metadata.creationTimestamp");
  return {
    name: event.metadata.name,
    about,
    aboutUid: textAt(subject, "uid"),
    type: textAt(event, "type") ?? "Normal",
    reason: textAt(event, "reason") ?? "",
    message: textAt(event, "message") ?? textAt(event, "note") ?? "",
    count: numberAt(event, "series.count") ?? numberAt(event, "count") ?? numberAt(event, "deprecatedCount") ?? 1,
    firstSeen: earliest(times) ?? created,
    lastSeen: latest(times) ?? created,
  };
}

export const describeEvent = ({ reason, message }: KubeEvent): string => `Event ${reason}: ${message}`;
