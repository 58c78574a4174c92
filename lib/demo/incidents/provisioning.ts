import type { ClusterDraft, MachineDraft } from "../cluster-draft";
import { set, type Draft } from "../draft";
import { addMachine } from "../machine";
import { recount } from "./counters";

/** What a Machine on its way in still waits for. */
export type Awaited = "bootstrap" | "server" | "node";

export function rewind(draft: ClusterDraft, target: MachineDraft, awaited: Awaited, ago: number): void {
  const { machine, infrastructure, server, bootstrap } = target;
  set(machine, { status: { phase: "Provisioning", observedGeneration: 1 } });
  const initialized = (old: string, modern: string) =>
    set(machine, { [draft.either(`status.${old}`, `status.initialization.${modern}`)]: true });
  draft.oldConditions(
    machine,
    ["Ready", "BootstrapReady", "InfrastructureReady", "NodeHealthy=False/NodeProvisioning"],
    { ago },
  );
  draft.newConditions(
    machine,
    ["BootstrapConfigReady", "InfrastructureReady", "Ready=False/NotReady", "NodeHealthy=Unknown/InspectionFailed"],
    { ago },
  );
  if (awaited !== "bootstrap") initialized("bootstrapReady", "bootstrapDataSecretCreated");
  if (awaited === "node") initialized("infrastructureReady", "infrastructureProvisioned");
  else {
    const waiting = ["Ready=False/WaitingForBootstrapData"];
    for (const object of [machine, infrastructure]) set(object, { "spec.providerID": undefined });
    for (const object of server ? [infrastructure, server] : [infrastructure])
      set(object, { status: { ready: false } });
    draft.oldConditions(infrastructure, waiting, { ago, severity: "Info" });
    draft.oldConditions(machine, [...waiting, "InfrastructureReady=False/WaitingForBootstrapData"], {
      ago,
      severity: "Info",
    });
    draft.newConditions(machine, ["InfrastructureReady=False/NotReady"], { ago });
  }
  if (awaited === "bootstrap") {
    set(machine, { "spec.bootstrap.dataSecretName": undefined });
    set(bootstrap, { status: { observedGeneration: 1 } });
    draft.oldConditions(bootstrap, ["DataSecretAvailable=False/WaitingForControlPlaneAvailable"], {
      ago,
      severity: "Info",
    });
    draft.newConditions(bootstrap, ["DataSecretAvailable=False/NotAvailable"], { ago });
    draft.remove(server, draft.find("Secret", machine.metadata.name));
  }
  recount(draft, ago);
}

export function wantWorkers(draft: ClusterDraft, replicas: number): void {
  for (const group of [draft.deployment, draft.machineSet]) set(group, { "spec.replicas": replicas });
}

/** Scales the workers up by one Machine, which has come as far as it says. */
export function addWorker(draft: ClusterDraft, awaited: Awaited, ago: number): MachineDraft {
  const worker = addMachine(draft, draft.machineSet, { age: ago });
  wantWorkers(draft, draft.workers.length);
  rewind(draft, worker, awaited, ago);
  return worker;
}

/** Turns a cluster into a new one, whose first member has come as far as it says and whose workers wait for it. */
export function startAfresh(draft: ClusterDraft, awaited: Awaited): void {
  const ago = draft.options.age;
  set(draft.cluster, {
    [draft.either("status.controlPlaneReady", "status.initialization.controlPlaneInitialized")]: undefined,
  });
  draft.oldConditions(
    draft.cluster,
    ["Ready=False/ScalingUp", "ControlPlaneInitialized=False/WaitingForControlPlane"],
    { ago },
  );
  draft.newConditions(
    draft.cluster,
    [
      "Available=False/NotAvailable",
      "ControlPlaneInitialized=False/NotInitialized",
      "RemoteConnectionProbe=False/ProbeFailed",
    ],
    { ago },
  );
  for (const member of draft.members) rewind(draft, member, awaited, ago);
  for (const worker of draft.workers) rewind(draft, worker, "bootstrap", ago);
}

/** A new cluster whose infrastructure is not ready, and does not say why. */
export function awaitInfrastructure(draft: ClusterDraft): void {
  startAfresh(draft, "bootstrap");
  set(draft.cluster, { [draft.either("status.infrastructureReady", "status.initialization")]: undefined });
  const detail = { ago: draft.options.age, severity: "Info" } as const;
  draft.oldConditions(draft.cluster, ["InfrastructureReady=False/WaitingForInfrastructure"], detail);
  draft.newConditions(draft.cluster, ["InfrastructureReady=False/NotReady"], detail);
  set(draft.infrastructure, { status: { ready: false } });
}

export function reportError(draft: ClusterDraft, object: Draft, condition: string, message: string, ago: number): void {
  const reason = condition.split("/").at(-1);
  draft.oldConditions(object, [`Ready=False/${reason}`, condition], { ago, message, severity: "Error" });
}

export function exhaustQuota(draft: ClusterDraft, ago: number): MachineDraft {
  const worker = addWorker(draft, "server", ago);
  const message = `Quota exceeded for cores: requested 4, but already used 200 of 200 (request ${worker.machine.metadata.uid})`;
  reportError(draft, worker.server ?? worker.infrastructure, "InstanceReady=False/InstanceCreateFailed", message, ago);
  return worker;
}
