import { listNames } from "@/lib/api/words";
import { healthOf } from "@/lib/capi/analysis/health";
import { missesHealthyNode } from "@/lib/capi/analysis/removal";
import { wasAvailable } from "@/lib/capi/analysis/service-level";
import { ControlPlane } from "@/lib/capi/model/control-plane";
import type { Machine } from "@/lib/capi/model/machine";
import { isHealthCondition } from "@/lib/capi/model/polarity";
import { COMPONENTS, matchesPattern } from "@/lib/capi/providers";
import { isBehind } from "@/lib/capi/versions";
import { isFalse, isTrue, timesOf, type Condition } from "@/lib/kube/conditions";
import { earliest, latest, minutes } from "@/lib/kube/time";
import { allowingForChange, isEtcdHealth } from "./etcd-unhealthy";
import { cite, citeConditions, defineRule, type Detection } from "./rule";

function wordingOf(machine: Machine, failing: Condition[]): Pick<Detection, "summary" | "advice"> {
  if (failing.every((condition) => missesHealthyNode(machine, condition))) {
    return {
      summary: {
        one: "The control plane provider does not find a Node that is healthy",
        many: "The control plane provider does not find {n} Nodes that are healthy",
      },
      advice:
        "Cluster API sees the Node, so suspect the provider and not the Machine: read its log, and check that its version supports this Kubernetes release. A replacement may be missed in the same way.",
    };
  }
  const names = listNames(failing.map(({ type }) => COMPONENTS[type] ?? type));
  const others = machine.parent instanceof ControlPlane ? machine.parent.machines.filter((it) => it !== machine) : [];
  const isUpgraded = others.some(({ version }) => isBehind(version, machine.version));
  return {
    summary: {
      one: `A control plane Machine fails the health check of ${names}`,
      many: `{n} control plane Machines fail the health check of ${names}`,
    },
    advice: `Read that component's log on the Machine.${
      isUpgraded
        ? ` The older Machines run an earlier version, so look for an option that ${machine.version} has dropped.`
        : ""
    }${others.length > 0 ? " Leave the other Machines alone: preflight checks keep them on purpose." : ""}`,
  };
}

function detectOnMachine(machine: Machine): Detection[] {
  const failing = Object.keys(COMPONENTS).flatMap((type) => machine.conditionsOf(type).find(isFalse) ?? []);
  if (machine.isDeleting || !machine.nodeName || failing.length === 0) return [];
  const all = machine.conditionsOf(...failing.map(({ type }) => type)).filter(isFalse);
  // A Pod that fails its readiness probe gets the same reason, and on a Machine that has served that is no normal step.
  const isNew = !wasAvailable(machine) || machine.inPlaceUpdate !== undefined;
  const isStarting = isNew && all.every(({ reason }) => matchesPattern("podStartingReason", reason));
  return [
    {
      object: machine,
      // Components fail and return one by one, as when etcd takes the API server with it, and it is still one fault.
      groupKey: "components",
      waiting: isStarting ? "Waiting for control plane Pods to start" : undefined,
      since: latest([earliest(timesOf(all)), machine.lastProgress]),
      ...wordingOf(machine, failing),
      evidence: [
        ...failing.map((condition) => cite(machine, condition)),
        ...(machine.node.state === "healthy" ? [cite(machine, `Node ${machine.nodeName} is healthy`)] : []),
      ],
    },
  ];
}

/** Some providers report on the components only as a whole, and may leave that out of Ready. */
function detectOnControlPlane(controlPlane: ControlPlane | undefined): Detection[] {
  const failing = controlPlane?.conditions.filter((it) => isFalse(it) && isHealthCondition(it) && !isEtcdHealth(it));
  if (!controlPlane || !failing?.length) return [];
  const { machines } = controlPlane;
  const hasDetail = machines.some((it) => it.conditionsOf(...Object.keys(COMPONENTS)).length > 0);
  if (hasDetail || !machines.every((it) => healthOf(it).state === "ready")) return [];
  return [
    {
      object: controlPlane,
      since: latest([earliest(timesOf(failing)), ...machines.map(({ lastProgress }) => lastProgress)]),
      summary: "The control plane fails its provider's health check",
      evidence: citeConditions(controlPlane, failing),
      advice: "Read the log of the component that the message names, and then the control plane provider's.",
    },
  ];
}

export const controlPlaneUnhealthy = defineRule({
  id: "control-plane-unhealthy",
  scope: "cluster",
  category: "control-plane",
  explains: ["loop", "generic"],
  log: "control-plane",
  patience: minutes(10),
  hasRecovered: (machine) =>
    machine.nodeName !== undefined && machine.conditionsOf(...Object.keys(COMPONENTS)).every(isTrue),
  detect: (cluster) =>
    cluster.isDeleting
      ? []
      : allowingForChange(cluster.controlPlane?.target, [
          ...cluster.machines.filter(({ isControlPlane }) => isControlPlane).flatMap(detectOnMachine),
          ...detectOnControlPlane(cluster.isInitialized ? cluster.controlPlane?.target : undefined),
        ]),
});
