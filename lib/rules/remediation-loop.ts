// No condition reports a loop, and at any one moment there is only a young Machine. Repeated Events are the evidence.
import { count } from "@/lib/api/words";
import { healthOf } from "@/lib/capi/analysis/health";
import { errorsOn } from "@/lib/capi/analysis/status-errors";
import type { Cluster } from "@/lib/capi/model/cluster";
import { ControlPlane } from "@/lib/capi/model/control-plane";
import { watches } from "@/lib/capi/model/health-checks";
import type { Machine } from "@/lib/capi/model/machine";
import { MachineGroup } from "@/lib/capi/model/machine-group";
import { isFalse, isNotTrue, timesOf } from "@/lib/kube/conditions";
import type { KubeEvent } from "@/lib/kube/events";
import { earliest, latest, minutes } from "@/lib/kube/time";
import { cite, citeConditions, defineRule, type Citation, type Detection } from "./rule";

const ONE_ROUND = minutes(2);

const firstSeenTimes = (events: KubeEvent[]) => events.map(({ firstSeen = 0 }) => firstSeen).sort((a, b) => a - b);

/** Machines that come or go together are one round. */
function roundsOf(events: KubeEvent[]): number {
  const times = firstSeenTimes(events);
  return times.filter((time, index) => time - (times[index - 1] ?? -Infinity) > ONE_ROUND).length;
}

/**
 * The Events of a loop outlive it. If the group fell short again only after a longer pause than any
 * between two of its replacements, the last Machine survived, and today's trouble is a new one.
 */
function endedBefore(shortSince: number, marks: KubeEvent[]): boolean {
  const times = firstSeenTimes(marks);
  const longestPause = Math.max(0, ...times.map((time, index) => time - (times[index - 1] ?? time)));
  return times.length > 1 && shortSince > Math.max(...times) + longestPause + ONE_ROUND;
}

interface Repeats {
  evidence: Citation[];
  rounds: number;
  /** When the first of the lost Machines was made. */
  firstAt?: number;
}

/** `shortSince`: how long its conditions have shown the group short. They may turn good between two Machines. */
function repeatsOf(cluster: Cluster, group: MachineGroup, shortSince: number): Repeats {
  // What happened before the newest Machine that became ready is over.
  const lastResult = latest(group.machines.map(({ readyAt, createdAt }) => readyAt && createdAt)) ?? 0;
  const since = Math.max(shortSince, lastResult);
  const owners = group.subtree.filter((resource) => resource instanceof MachineGroup);
  const during = (events: KubeEvent[], reason: string, from: number) =>
    events.filter((event) => event.reason === reason && (event.lastSeen ?? 0) >= from);
  const stillExists = ({ firstSeen = 0 }: KubeEvent) =>
    group.machines.some(({ createdAt = 0 }) => Math.abs(createdAt - firstSeen) < ONE_ROUND);
  const ownEvents = owners.flatMap((owner) => cluster.eventsAbout(owner));
  const lostSince = (from: number) =>
    during(ownEvents, "SuccessfulCreate", from).filter((event) => !stillExists(event));
  const cameAndWent = roundsOf(lostSince(since));
  const machineEvents = owners.flatMap((owner) => cluster.reader.eventsAboutMachinesOf(owner));
  const allMarks = during(machineEvents, "MachineMarkedUnhealthy", lastResult);
  const marks = endedBefore(shortSince, allMarks) ? [] : allMarks;
  const marked = roundsOf(marks);
  const retries = group instanceof ControlPlane ? group.remediationRetriesSince(since) : 0;
  const evidence = [
    cameAndWent >= 2 &&
      `${group.name} made a Machine and lost it again ${count(cameAndWent, "time")} in the Events that remain`,
    marked >= 3 &&
      `A health check marked a Machine of ${group.name} unhealthy ${count(marked, "time")} in the Events that remain`,
    retries >= 2 && `${group.name} has retried its last remediation ${count(retries, "time")}`,
  ].flatMap((detail) => (detail ? [cite(group, detail)] : []));
  const firstMark = earliest(marks.map(({ firstSeen }) => firstSeen));
  const madeBefore = lostSince(lastResult).filter(({ firstSeen = 0 }) => firstSeen <= (firstMark ?? -Infinity));
  const firstAt = latest(madeBefore.map(({ firstSeen }) => firstSeen)) ?? firstMark;
  return { evidence, firstAt, rounds: Math.max(cameAndWent, marked, retries) };
}

/** The newest Machine never lives long enough to get a finding, so the loop cites its errors. */
function citeNewest(machine: Machine): Citation[] {
  const errors = machine.children
    .flatMap(({ subtree }) => subtree)
    .flatMap((resource) => citeConditions(resource, errorsOn(resource)));
  return errors.length > 0
    ? errors
    : citeConditions(machine, [
        ...machine.conditionsOf("HealthCheckSucceeded").filter(isFalse),
        ...healthOf(machine).conditions,
      ]);
}

function detectOnGroup(cluster: Cluster, group: MachineGroup): Detection[] {
  if (group.isDeleting || healthOf(group).state === "ready") return [];
  const unready = group.machines.filter((machine) => healthOf(machine).state !== "ready");
  const newest = unready.toSorted((a, b) => (a.createdAt ?? 0) - (b.createdAt ?? 0)).at(-1);
  const short = [
    ...group.conditionsOf("Available", "MachinesReady").filter(isNotTrue),
    ...group.rolloutConditions,
    ...group.scalingConditions,
  ];
  const shortSince = earliest(timesOf(short));
  if (shortSince === undefined || (!newest && group.ready >= (group.desired ?? 0))) return [];
  const repeats = repeatsOf(cluster, group, shortSince);
  const healthCheck = cluster.healthChecks.find((candidate) =>
    group.machines.some((machine) => watches(candidate, machine)),
  );
  // Without a health check, Machines that come and go are the work of an autoscaler or of a spot market.
  const isRemediated =
    healthCheck !== undefined ||
    group instanceof ControlPlane ||
    (group.machines.length === 0 && cluster.healthChecks.length > 0);
  if (repeats.evidence.length === 0 || !isRemediated) return [];
  return [
    {
      object: healthCheck ?? group,
      groupKey: group.key,
      host: group,
      since: earliest([shortSince, repeats.firstAt]),
      occurrences: repeats.rounds,
      summary: `Machines of ${group.name} are replaced again and again`,
      evidence: [
        ...repeats.evidence,
        ...citeConditions(group, short.slice(0, 1)),
        ...(newest ? citeNewest(newest) : []),
      ],
      advice: `Find out why the health check gives up on each new Machine. ${newest?.nodeName ? "The newest has joined, so look at its Node's conditions." : "If they are only slow to join, raise its node startup timeout."} Replacing Machines is the loop itself.`,
      blocks: [group],
    },
  ];
}

export const remediationLoop = defineRule({
  id: "remediation-loop",
  scope: "cluster",
  category: "loop",
  explains: ["not-converging", "generic"],
  patience: minutes(30),
  hasRecovered: (machine) => healthOf(machine).state === "ready",
  detect: (cluster) => (cluster.isDeleting ? [] : cluster.groups.flatMap((group) => detectOnGroup(cluster, group))),
});
