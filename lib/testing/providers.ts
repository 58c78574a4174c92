// For the tests of provider profiles: the builders' clusters, with a provider's own kinds and status.
import { buildCluster, NOW } from "@/lib/demo/cluster";
import type { ClusterDraft, ClusterOptions } from "@/lib/demo/cluster-draft";
import { set, type Draft } from "@/lib/demo/draft";
import { addWorker, awaitInfrastructure } from "@/lib/demo/incidents/provisioning";
import { addPool } from "@/lib/demo/incidents/workers";
import { isFields, listAt, textAt } from "@/lib/kube/fields";
import type { KubeObject } from "@/lib/kube/object";
import { hours, timestamp } from "@/lib/kube/time";
import { diagnose, evidenceText } from "./diagnose";

/** Longer than any rule waits, even for slow servers. */
export const LONG = hours(3);

/** Conditions that have stood for long, each as `Type`, which is True, or `Type=Status/Reason/Severity: message`. */
export const conditions = (...lines: string[]): object[] =>
  lines.map((line) => {
    const [head = "", message] = line.split(/: (.*)/s);
    const [type, status = "True", reason, severity] = head.split(/[=/]/);
    return { type, status, reason, severity, message, lastTransitionTime: timestamp(NOW - LONG) };
  });

/** Replaces an object's status with these fields and conditions. */
export const report = (object: Draft, fields: object, ...lines: string[]): Draft =>
  set(object, { status: { ...fields, conditions: conditions(...lines) } });

/** Where the v1beta2 layout keeps the conditions that have a severity. */
export const deprecated = (...lines: string[]) => ({ deprecated: { v1beta1: { conditions: conditions(...lines) } } });

export const PROVISIONED = { initialization: { provisioned: true } };

/** Renames the kinds that start with `from`, in the objects and in every reference to them. */
export function retype(draft: ClusterDraft, from: string, to: string, apiVersion?: string): void {
  const visit = (value: unknown): void => {
    if (Array.isArray(value)) return value.forEach(visit);
    if (!isFields(value)) return;
    if (typeof value.kind === "string" && value.kind.startsWith(from)) {
      Object.assign(value, { kind: value.kind.replace(from, to) });
      if (apiVersion) Object.assign(value, value.apiGroup ? { apiGroup: apiVersion.split("/")[0] } : { apiVersion });
    }
    Object.values(value).forEach(visit);
  };
  visit(draft.objects);
}

export const serversOf = ({ members, workers }: ClusterDraft): Draft[] =>
  [...members, ...workers].map(({ infrastructure }) => infrastructure);

/** The infrastructure machine of a worker that has waited long for its server. */
export const newServer = (draft: ClusterDraft): Draft => addWorker(draft, "server", LONG).infrastructure;

/** A cluster that has waited long for its infrastructure. */
export function newCluster(infrastructure: string): ClusterDraft {
  const draft = buildCluster({ infrastructure, age: LONG, members: 1, workers: 1 });
  awaitInfrastructure(draft);
  return draft;
}

/** A control plane of Machines, with the kinds `<prefix>ControlPlane` and `<prefix>Config`. */
export function clusterOfMachines(prefix: string, version: string): ClusterDraft {
  const draft = buildCluster({ infrastructure: "Example", controlPlane: "CK8s" });
  for (const { machine } of draft.members) {
    const path = `${draft.oldStatus(machine)}.conditions`;
    set(machine, { [path]: listAt(machine, path).filter((it) => textAt(it, "type") !== "AgentHealthy") });
  }
  retype(draft, "CK8sControlPlane", `${prefix}ControlPlane`, `controlplane.cluster.x-k8s.io/${version}`);
  retype(draft, "CK8sConfig", `${prefix}Config`, `bootstrap.cluster.x-k8s.io/${version}`);
  return draft;
}

/** A control plane without Machines. */
export function hostedCluster(kind: string, version: string, options: Partial<ClusterOptions> = {}): ClusterDraft {
  const draft = buildCluster({ infrastructure: "Example", controlPlane: "AWSManaged", ...options });
  retype(draft, "AWSManagedControlPlane", kind, `controlplane.cluster.x-k8s.io/${version}`);
  retype(draft, "AWSManagedCluster", "ExampleCluster");
  return draft;
}

/** A cloud's service, with the kinds `<prefix>Cluster`, `<prefix>ControlPlane` and `<prefix>MachinePool`. */
export function managedCluster(prefix: string, { instances = 2, age = LONG } = {}) {
  const draft = buildCluster({ infrastructure: "AWS", controlPlane: "AWSManaged", workers: 0, age });
  draft.remove(draft.deployment, draft.machineSet);
  const machinePool = addPool(draft, { instances, ago: age });
  retype(draft, "AWSMachinePool", "AWSManagedMachinePool");
  if (prefix !== "AWSManaged") retype(draft, "AWSManaged", prefix, "infrastructure.cluster.x-k8s.io/v1beta1");
  return { draft, machinePool, pool: draft.find(`${prefix}MachinePool`, machinePool.metadata.name) };
}

/** The cluster's state, and each finding as an operator reads it. */
export function verdictOn(draft: ClusterDraft) {
  const diagnosis = diagnose(draft);
  const findings = diagnosis.findings().map((finding) => ({
    cause: `${finding.rule} ${finding.object.split("/")[0]}`,
    summary: finding.summary,
    evidence: evidenceText(finding),
    advice: finding.advice,
    remedies: finding.remedies.map(({ remedy }) => remedy),
  }));
  return { state: diagnosis.clusters()[0]?.state, findings };
}

export const HEALTHY = { state: "healthy", findings: [] };

const NATURES = {
  final: /does not retry|is marked as failed|lost server/,
  retried: /keeps retrying/,
  stale: /still shows/,
};

/** Each finding's rule and kind, its evidence, and what it says will come of it. */
export const blameIn = (draft: ClusterDraft) =>
  verdictOn(draft).findings.map(({ cause, summary, advice, evidence }) => [
    cause,
    Object.entries(NATURES).find(([, words]) => words.test(`${summary} ${advice}`))?.[0] ?? "unsaid",
    evidence,
  ]);

// For tests: lines as a controller writes them, and the kubelet stamps them.

export function reconcilerError({ kind, metadata }: KubeObject, error: string, at: number): string {
  const keys = `controllerKind="${kind}" namespace="${metadata.namespace}" name="${metadata.name}"`;
  const header = "E0601 12:00:00.000000       1 controller.go:316]";
  return `${new Date(at).toISOString()} ${header} "Reconciler error" err=${JSON.stringify(error)} ${keys}`;
}
