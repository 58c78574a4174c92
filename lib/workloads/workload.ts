// What Refloat keeps of a workload cluster's objects. Nothing else of them enters, and so no Pod's environment.
import { truncate } from "@/lib/api/words";
import { readConditions } from "@/lib/kube/conditions";
import { fieldsAt, flagAt, listAt, numberAt, textAt, textsAt, timeAt, valueAt } from "@/lib/kube/fields";
import type { Fields } from "@/lib/kube/object";

const MAX_TEXT = 400;

const shortAt = (raw: unknown, path: string): string | undefined => {
  const text = textAt(raw, path);
  return text && truncate(text, MAX_TEXT);
};

const nameOf = (raw: unknown) => shortAt(raw, "metadata.name") ?? "";
const namespaceOf = (raw: unknown) => shortAt(raw, "metadata.namespace") ?? "";
const labelsOf = (raw: unknown): Fields => fieldsAt(raw, "metadata.labels") ?? {};

const conditionOf = (raw: unknown, type: string) =>
  readConditions(raw, "status.conditions", "v1beta2").find((condition) => condition.type === type);

function readNode(raw: unknown) {
  const ready = conditionOf(raw, "Ready");
  const taints = listAt(raw, "spec.taints").map((taint) => textAt(taint, "key"));
  return {
    name: nameOf(raw),
    providerId: shortAt(raw, "spec.providerID"),
    addresses: listAt(raw, "status.addresses").flatMap((entry) => shortAt(entry, "address") ?? []),
    isReady: ready?.status === "True",
    /** The Node's kubelet has stopped reporting. */
    isUnreachable: ready?.status === "Unknown",
    isCordoned: flagAt(raw, "spec.unschedulable") === true,
    /** The taint keeps ordinary Pods off it. Without that, a control plane's Node is a worker too. */
    isControlPlaneOnly: taints.includes("node-role.kubernetes.io/control-plane"),
    awaitsCloudProvider: taints.includes("node.cloudprovider.kubernetes.io/uninitialized"),
  };
}

/** A container's own termination message is left out, because it may be the end of its log. */
function describeContainer(status: unknown): string | undefined {
  if (flagAt(status, "ready") || numberAt(status, "state.terminated.exitCode") === 0) return undefined;
  const waiting = [shortAt(status, "state.waiting.reason"), shortAt(status, "state.waiting.message")].filter(Boolean);
  const hasEnded = fieldsAt(status, "state.terminated");
  const exit = hasEnded ?? fieldsAt(status, "lastState.terminated");
  const state =
    waiting.length > 0 ? `is waiting (${waiting.join(": ")})` : hasEnded ? "has ended" : "runs, and is not ready";
  const endedAt = shortAt(exit, "finishedAt");
  const lastExit =
    exit &&
    `last exit ${numberAt(exit, "exitCode")} (${shortAt(exit, "reason") ?? "no reason"})${endedAt ? ` at ${endedAt}` : ""}`;
  const restarts = numberAt(status, "restartCount");
  return [`container ${shortAt(status, "name")} ${state}`, lastExit, restarts && `restarts: ${restarts}`]
    .filter(Boolean)
    .join(", ");
}

function whyNotReady(raw: unknown): string {
  const scheduled = conditionOf(raw, "PodScheduled");
  if (scheduled?.status === "False")
    return `it cannot be scheduled: ${shortAt(scheduled, "message") ?? "no reason is given"}`;
  const containers = [...listAt(raw, "status.initContainerStatuses"), ...listAt(raw, "status.containerStatuses")];
  return (
    containers.map(describeContainer).find(Boolean) ??
    shortAt(conditionOf(raw, "Ready"), "message") ??
    `its phase is ${shortAt(raw, "status.phase") ?? "unknown"}`
  );
}

function readPod(raw: unknown) {
  const controller = listAt(raw, "metadata.ownerReferences").find((owner) => flagAt(owner, "controller"));
  const volumes = listAt(raw, "spec.volumes");
  const phase = textAt(raw, "status.phase");
  const isReady = conditionOf(raw, "Ready")?.status === "True";
  return {
    namespace: namespaceOf(raw),
    name: nameOf(raw),
    labels: labelsOf(raw),
    node: shortAt(raw, "spec.nodeName"),
    controller: controller ? { kind: shortAt(controller, "kind"), name: shortAt(controller, "name") } : undefined,
    isStatic: fieldsAt(raw, "metadata.annotations")?.["kubernetes.io/config.mirror"] !== undefined,
    isPending: phase === "Pending",
    hasFinished: phase === "Succeeded" || phase === "Failed",
    /** The Pod's containers are not restarted when they succeed. */
    canFinish: ["Never", "OnFailure"].includes(textAt(raw, "spec.restartPolicy") ?? ""),
    isReady,
    whyNotReady: isReady ? undefined : whyNotReady(raw),
    /** When its grace period ends, once it is being deleted. */
    deleteBy: timeAt(raw, "metadata.deletionTimestamp"),
    finalizers: textsAt(raw, "metadata.finalizers"),
    localVolumes: ["emptyDir", "hostPath"].filter((type) => volumes.some((volume) => valueAt(volume, type))),
    claims: volumes.flatMap((volume) => shortAt(volume, "persistentVolumeClaim.claimName") ?? []),
  };
}

function readBudget(raw: unknown) {
  const allowed = conditionOf(raw, "DisruptionAllowed");
  const count = (field: string) => numberAt(raw, `status.${field}`) ?? 0;
  return {
    namespace: namespaceOf(raw),
    name: nameOf(raw),
    /** An absent selector takes no Pod, and an empty one all. */
    selector: fieldsAt(raw, "spec.selector"),
    evictsUnready: textAt(raw, "spec.unhealthyPodEvictionPolicy") === "AlwaysAllow",
    isObserved: count("observedGeneration") >= (numberAt(raw, "metadata.generation") ?? 0),
    error: allowed?.reason === "SyncFailed" ? shortAt(allowed, "message") : undefined,
    allowed: count("disruptionsAllowed"),
    healthy: count("currentHealthy"),
    needed: count("desiredHealthy"),
    expected: count("expectedPods"),
  };
}

const readAttachment = (raw: unknown) => ({
  name: nameOf(raw),
  node: shortAt(raw, "spec.nodeName"),
  driver: shortAt(raw, "spec.attacher"),
  volume: shortAt(raw, "spec.source.persistentVolumeName"),
  isDetaching: timeAt(raw, "metadata.deletionTimestamp") !== undefined,
  error: shortAt(raw, "status.detachError.message") ?? shortAt(raw, "status.attachError.message"),
});

const readVolume = (raw: unknown) => ({
  name: nameOf(raw),
  claim: `${shortAt(raw, "spec.claimRef.namespace")}/${shortAt(raw, "spec.claimRef.name")}`,
  isLocal: ["local", "hostPath"].some((type) => valueAt(raw, `spec.${type}`)),
});

/** Every list that Refloat asks a workload cluster for. The checks of a drain can do without an optional one. */
export const LISTS = {
  nodes: { path: "/api/v1/nodes", read: readNode },
  pods: { path: "/api/v1/pods", read: readPod },
  budgets: { path: "/apis/policy/v1/poddisruptionbudgets", read: readBudget },
  namespaces: { path: "/api/v1/namespaces", read: (raw: unknown) => ({ name: nameOf(raw), labels: labelsOf(raw) }) },
  daemonSets: { path: "/apis/apps/v1/daemonsets", read: (raw: unknown) => `${namespaceOf(raw)}/${nameOf(raw)}` },
  attachments: { path: "/apis/storage.k8s.io/v1/volumeattachments", read: readAttachment, optional: true },
  volumes: { path: "/api/v1/persistentvolumes", read: readVolume, optional: true },
} as const;

export type ListName = keyof typeof LISTS;
type Item<Name extends ListName> = ReturnType<(typeof LISTS)[Name]["read"]>;

export type Node = Item<"nodes">;
export type Pod = Item<"pods">;
export type Budget = Item<"budgets">;

export interface DeprecatedApi {
  /** Such as `flowschemas.flowcontrol.apiserver.k8s.io/v1beta3`. */
  name: string;
  /** The minor version that no longer serves it: the 32 of v1.32. */
  removedIn: number;
}

export type Workload = { [Name in ListName]: Item<Name>[] } & {
  deprecatedApis: DeprecatedApi[];
  /** Why an optional list, or the metrics, could not be read. */
  unread: Partial<Record<ListName | "metrics", string>>;
};

export type WorkloadReading = { workload: Workload; problem?: never } | { problem: string; workload?: never };

const MOST_DEPRECATED_APIS = 100;

/** From an API server's metrics: the deprecated APIs that it has been asked for since it started. */
export function readDeprecatedApis(metrics: string): DeprecatedApi[] {
  const series = metrics.match(/^apiserver_requested_deprecated_apis\{.{0,1000}\} 1$/gm) ?? [];
  const found = series.flatMap((line) => {
    const label = (name: string) => new RegExp(`[{,]${name}="([^"]*)"`).exec(line)?.[1];
    const removedIn = Number(label("removed_release")?.split(".")[1]);
    const name = `${[label("resource"), label("group")].filter(Boolean).join(".")}/${label("version")}`;
    return removedIn ? [[name, { name, removedIn }] as const] : [];
  });
  return [...new Map(found).values()].slice(0, MOST_DEPRECATED_APIS);
}

export const idOf = ({ namespace, name }: Pod | Budget): string => `${namespace}/${name}`;
