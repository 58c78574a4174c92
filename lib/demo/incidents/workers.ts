import type { ClusterDraft } from "../cluster";
import { annotate, set, type Draft } from "../draft";
import { addMachine } from "../machine";

const REVISION = "machinedeployment.clusters.x-k8s.io/revision";

/** Starts a worker upgrade whose first new Machine has joined. Gives the new MachineSet. */
export function upgradeWorkers(draft: ClusterDraft, ago: number, version = "v1.34.3"): Draft {
  const { deployment, machineSet, workers } = draft;
  const next = draft.addWorkerGroup("MachineSet", `${deployment.metadata.name}-r2`, deployment, ago);
  annotate(machineSet, REVISION, "1");
  for (const group of [deployment, next]) {
    annotate(group, REVISION, "2");
    set(group, { "spec.template.spec.version": version });
  }
  set(next, { "spec.replicas": 1 });
  addMachine(draft, next, { age: ago, version });
  draft.count(next, { replicas: 1 });
  draft.count(deployment, { replicas: workers.length, upToDate: 1 });
  draft.newConditions(deployment, ["RollingOut=True/RollingOut"], { ago });
  return next;
}
