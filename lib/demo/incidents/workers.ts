import type { ClusterDraft } from "../cluster-draft";
import { annotate, set, uuid, type Draft } from "../draft";
import { addMachine } from "../machine";

const REVISION = "machinedeployment.clusters.x-k8s.io/revision";

/** Starts a worker upgrade whose first new Machine has joined. Gives the new MachineSet. */
export function upgradeWorkers(draft: ClusterDraft, ago: number, version = "v1.34.3"): Draft {
  const { deployment, machineSet, workers } = draft;
  const next = draft.addWorkerGroup("MachineSet", `${deployment.metadata.name}-r2`, deployment, ago);
  const message = `Rolling out ${workers.length} not up-to-date replicas\n* Version ${draft.options.version}, ${version} required`;
  annotate(machineSet, REVISION, "1");
  for (const group of [deployment, next]) {
    annotate(group, REVISION, "2");
    set(group, { "spec.template.spec.version": version });
  }
  set(next, { "spec.replicas": 1 });
  addMachine(draft, next, { age: ago, version });
  draft.count(next, { replicas: 1 });
  draft.count(deployment, { replicas: workers.length, upToDate: 1 });
  draft.newConditions(deployment, ["RollingOut=True/RollingOut"], { ago, message });
  return next;
}

/** Adds an AWS machine pool, of whose instances only some may have Nodes. */
export function addPool(
  draft: ClusterDraft,
  { instances, nodes = instances, ago }: { instances: number; nodes?: number; ago: number },
): Draft {
  const name = `${draft.name}-pool`;
  const { age, version } = draft.options;
  const numbered = (count: number) => Array.from({ length: count }, (_, index) => `${name}-${index}`);
  const spec = {
    clusterName: draft.name,
    version,
    bootstrap: { dataSecretName: name },
    infrastructureRef: draft.ref("AWSMachinePool", name),
  };
  const pool = draft.addMember(
    "MachinePool",
    name,
    { age, owner: draft.cluster },
    {
      spec: {
        clusterName: draft.name,
        replicas: instances,
        template: { spec },
        providerIDList: numbered(instances).map((id) => `aws:///${uuid(draft.placement.site + id)}`),
      },
      // Without pool Machines, the v1beta2 counter only copies the replica count.
      status: {
        replicas: instances,
        readyReplicas: draft.either(nodes, instances),
        nodeRefs: numbered(nodes).map((node) => ({ name: node })),
      },
    },
  );
  const ready = nodes < instances ? "=False/WaitingForReplicasReady" : "";
  draft.oldConditions(pool, [`Ready${ready}`, `ReplicasReady${ready}`], { ago, severity: "Info" });
  draft.addMember(
    "AWSMachinePool",
    name,
    { age, owner: pool },
    { spec: { minSize: 1, maxSize: 20, awsLaunchTemplate: {} }, "status.ready": true },
  );
  draft.addMember("Secret", name, { age, owner: pool });
  return pool;
}
