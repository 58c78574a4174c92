// The providers of a management cluster: clusterctl's inventory joined to the Deployments and CRDs that carry its label.
import { compareText } from "@/lib/api/words";
import { isNotTrue, readConditions } from "@/lib/kube/conditions";
import { fieldsAt, listAt, numberAt, textAt, timeAt } from "@/lib/kube/fields";
import { refTo, sameKind, type ObjectRef } from "@/lib/kube/identity";
import { CRD, DEPLOYMENT, kindDefinedBy, LEASE, POD, type ApiKind } from "@/lib/kube/kinds";
import { claimOn, labelOf, type KubeObject } from "@/lib/kube/object";
import { matchesSelector } from "@/lib/kube/selector";
import { latest, minutes, seconds } from "@/lib/kube/time";
import type { CacheReader } from "../cache/cache-reader";
import { LABEL, PROVIDER } from "../names";
import { controllersIn, imageTag, type Controller } from "./controllers";

/** An upgrade that scaled a provider down more recently than this may still be running. */
export const UPGRADE_TAKES = minutes(15);

export interface Installation {
  /** The value of the provider label, such as `cluster-api` or `infrastructure-<name>`. */
  name: string;
  /** Absent for a provider that clusterctl did not install. */
  inventory?: { ref: ObjectRef; version?: string; type?: string; createdAt?: number };
  controllers: Controller[];
  kinds: ApiKind[];
}

export const kindsOf = (reader: CacheReader, provider: string): ApiKind[] =>
  reader
    .ofKind(CRD)
    .filter((crd) => labelOf(crd, LABEL.provider) === provider)
    .flatMap((crd) => kindDefinedBy(crd) ?? [])
    .filter((kind) => !sameKind(kind, PROVIDER));

export function installationsIn(reader: CacheReader): Installation[] {
  const entries = reader.ofKind(PROVIDER);
  const controllers = controllersIn(reader);
  const names = new Set([
    ...entries.map(({ metadata }) => metadata.name),
    ...controllers.map(({ provider }) => provider),
  ]);
  return [...names].sort(compareText).map((name) => {
    const entry = entries.find(({ metadata }) => metadata.name === name);
    return {
      name,
      inventory: entry && {
        ref: refTo(entry),
        version: textAt(entry, "version"),
        type: textAt(entry, "type"),
        createdAt: timeAt(entry, "metadata.creationTimestamp"),
      },
      controllers: controllers.filter(({ provider }) => provider === name),
      kinds: kindsOf(reader, name),
    };
  });
}

export const isCoreProvider = ({ name, inventory }: Installation): boolean =>
  inventory?.type === "CoreProvider" || name === "cluster-api";

/** Cluster API's version: from clusterctl's inventory, else from the controller's image. */
export function coreVersionIn(reader: CacheReader): string | undefined {
  const core = installationsIn(reader).find(isCoreProvider);
  return core?.inventory?.version ?? imageTag(core?.controllers[0]?.image ?? "");
}

/**
 * The image tags that it runs, if none is the inventory's version. A provider may ship a helper with a version of its
 * own, so one matching Deployment is enough.
 */
export function tagsOffInventory({ inventory, controllers }: Installation): string[] {
  const own = controllers.filter(({ ref }) => ref.namespace === inventory?.ref.namespace);
  const tags = own.map(({ image }) => imageTag(image) ?? "untagged");
  return tags.includes(inventory?.version ?? "") ? [] : tags;
}

/** An upgrade creates a provider's Deployment anew, and keeps its inventory entry. One that is installed has both new. */
export function wasReplacedSince({ inventory, controllers }: Installation, time: number): boolean {
  const isNew = ({ object }: Controller) => (timeAt(object, "metadata.creationTimestamp") ?? 0) >= time;
  return inventory !== undefined && (inventory.createdAt ?? 0) < time && controllers.some(isNew);
}

/** A Deployment at zero still reports Available, so the counts decide. */
export const isRunning = ({ desired, available }: Controller): boolean => desired > 0 && available > 0;

/** In the inventory, and its Deployment is known to be gone. */
export const isUninstalled = (reader: CacheReader, { inventory, controllers }: Installation): boolean =>
  inventory !== undefined &&
  controllers.length === 0 &&
  reader.visibility(DEPLOYMENT, inventory.ref.namespace) === "listed";

/** A released Lease names no holder, so the only one in a provider's namespace is taken to be its own. */
export function leaseOf(reader: CacheReader, { namespace, name }: ObjectRef): KubeObject | undefined {
  const leases = reader.ofKind(LEASE).filter(({ metadata }) => metadata.namespace === namespace);
  return (
    leases.find((lease) => textAt(lease, "spec.holderIdentity")?.startsWith(`${name}-`)) ??
    (leases.length === 1 ? leases[0] : undefined)
  );
}

export function stoppedAt(reader: CacheReader, { object, ref, desired }: Controller): number | undefined {
  const lastRenewal = timeAt(leaseOf(reader, ref), "spec.renewTime");
  if (desired === 0) return latest([timeAt(claimOn(object, "replicas"), "time"), lastRenewal]);
  const unavailable = readConditions(object, "status.conditions", "v1beta2").find(
    (condition) => condition.type === "Available" && isNotTrue(condition),
  );
  return unavailable?.since ?? lastRenewal;
}

export function podsOf(reader: CacheReader, { object, ref }: Controller): KubeObject[] {
  const selector = fieldsAt(object, "spec.selector");
  return selector
    ? reader
        .ofKind(POD)
        .filter(({ metadata }) => metadata.namespace === ref.namespace && matchesSelector(selector, metadata.labels))
    : [];
}

/** A Lease goes on naming a holder that has died, so only one of the controller's present Pods counts. */
export function leaderOf(reader: CacheReader, controller: Controller): KubeObject | undefined {
  const holder = textAt(leaseOf(reader, controller.ref), "spec.holderIdentity")?.split("_")[0];
  return podsOf(reader, controller).find(({ metadata }) => metadata.name === holder);
}

export interface Crash {
  container: string;
  /** The kubelet's word: `Error` if the program gave up by itself, or such as `OOMKilled`. */
  reason?: string;
  at?: number;
  /** Whether the kubelet has moved on from that run, and so keeps its log as the previous one. */
  isPrevious: boolean;
}

/** How one of a Pod's containers last ended. One that is down now goes before one that has recovered. */
export function lastCrashOf(pod: KubeObject): Crash | undefined {
  const endOf = (status: unknown) => fieldsAt(status, "state.terminated") ?? fieldsAt(status, "lastState.terminated");
  const ended = listAt(pod, "status.containerStatuses").filter(endOf);
  const status = ended.find((candidate) => !fieldsAt(candidate, "state.running")) ?? ended[0];
  const container = textAt(status, "name");
  if (!container) return undefined;
  const end = endOf(status);
  const isPrevious = !fieldsAt(status, "state.terminated");
  return { container, reason: textAt(end, "reason"), at: timeAt(end, "finishedAt"), isPrevious };
}

export interface CrashLoop {
  pod: KubeObject;
  restarts: number;
  /** If it is running: the time by which it has clearly outlasted its last run. */
  until?: number;
}

/** The kubelet forgives a container's earlier crashes after a run of this length. */
const STABLE_RUN = minutes(10);
/** The kubelet waits this long before a restart only after several crashes in a row. */
const LONG_BACKOFF = seconds(30);
const MANY_RESTARTS = 5;

export function crashLoopOf(pod: KubeObject): CrashLoop | undefined {
  return listAt(pod, "status.containerStatuses").flatMap((status) => {
    const restarts = numberAt(status, "restartCount") ?? 0;
    const last = fieldsAt(status, "state.terminated") ?? fieldsAt(status, "lastState.terminated");
    const [startedAt, finishedAt] = [timeAt(last, "startedAt"), timeAt(last, "finishedAt")];
    const ran = (finishedAt ?? 0) - (startedAt ?? finishedAt ?? 0);
    if (!last || restarts < MANY_RESTARTS || ran >= STABLE_RUN) return [];
    const runsSince = timeAt(status, "state.running.startedAt");
    if (runsSince === undefined) return { pod, restarts };
    return runsSince - (finishedAt ?? runsSince) >= LONG_BACKOFF
      ? { pod, restarts, until: runsSince + 2 * ran + minutes(1) }
      : [];
  })[0];
}

/** Why a Pod does not run, in the kubelet's or the scheduler's words. */
export function whyNotRunning(pod: KubeObject): string | undefined {
  const container = listAt(pod, "status.containerStatuses").find(
    (status) => fieldsAt(status, "state.waiting") ?? fieldsAt(status, "state.terminated"),
  );
  const lastExit = textAt(container, "lastState.terminated.reason") ?? textAt(container, "state.terminated.reason");
  const reasons = [textAt(container, "state.waiting.reason"), lastExit && `last ended by ${lastExit}`].filter(Boolean);
  return (
    reasons.join(", ") ||
    readConditions(pod, "status.conditions", "v1beta2").find((condition) => isNotTrue(condition) && condition.message)
      ?.message
  );
}
