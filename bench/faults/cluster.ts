// The cluster of one trial, and the ordinary work that goes on in it.
import { object, resourceOf, type Kube, type Raw } from "./kube";

const [VERSION, NEXT_VERSION] = ["v1.33.4", "v1.34.1"];
const QUICKLY = { provisioning: { startupDuration: "1s" } };

const refTo = (kind: string, name: string) => ({ apiGroup: resourceOf(kind).group, kind, name });

export interface Layout {
  name: string;
  members: number;
  /** How long its health check waits, if it has one. */
  checkSeconds?: number;
}

/** Its namespace has its name. */
export function manifestOf({ name, members, checkSeconds }: Layout): Raw[] {
  const make = (kind: string, suffix: string, spec: object) => object(kind, name, `${name}${suffix}`, { spec });
  const server = { backend: { inMemory: { vm: QUICKLY, node: QUICKLY, apiServer: QUICKLY, etcd: QUICKLY } } };
  const labels = { pool: "workers" };
  const checks = {
    nodeStartupTimeoutSeconds: Math.max(60, checkSeconds ?? 0),
    unhealthyNodeConditions: [{ type: "Ready", status: "False", timeoutSeconds: checkSeconds }],
  };
  return [
    // The in-memory provider panics on a DevCluster that has no annotations.
    {
      ...make("DevCluster", "", { backend: { inMemory: {} } }),
      metadata: { name, namespace: name, annotations: { trial: name } },
    },
    make("DevMachineTemplate", "-cp", { template: { spec: server } }),
    make("DevMachineTemplate", "-md", { template: { spec: server } }),
    make("KubeadmConfigTemplate", "-md", { template: { spec: { format: "cloud-config" } } }),
    make("KubeadmControlPlane", "-cp", {
      replicas: members,
      version: VERSION,
      kubeadmConfigSpec: { format: "cloud-config" },
      machineTemplate: { spec: { infrastructureRef: refTo("DevMachineTemplate", `${name}-cp`) } },
    }),
    make("Cluster", "", {
      infrastructureRef: refTo("DevCluster", name),
      controlPlaneRef: refTo("KubeadmControlPlane", `${name}-cp`),
    }),
    make("MachineDeployment", "-md", {
      clusterName: name,
      replicas: 2,
      selector: { matchLabels: labels },
      template: {
        metadata: { labels },
        spec: {
          clusterName: name,
          version: VERSION,
          bootstrap: { configRef: refTo("KubeadmConfigTemplate", `${name}-md`) },
          infrastructureRef: refTo("DevMachineTemplate", `${name}-md`),
        },
      },
    }),
    ...(checkSeconds
      ? [make("MachineHealthCheck", "-md", { clusterName: name, selector: { matchLabels: labels }, checks })]
      : []),
  ];
}

const workersOf = (name: string) => object("MachineDeployment", name, `${name}-md`);

export const ACTIVITIES: Record<string, (kube: Kube, name: string) => Promise<unknown>> = {
  steady: () => Promise.resolve(),
  creation: () => Promise.resolve(),
  scaling: (kube, name) => kube.patch(workersOf(name), { spec: { replicas: 3 } }),
  async upgrade(kube, name) {
    await kube.patch(object("KubeadmControlPlane", name, `${name}-cp`), { spec: { version: NEXT_VERSION } });
    await kube.patch(workersOf(name), { spec: { template: { spec: { version: NEXT_VERSION } } } });
  },
  deletion: (kube, name) => kube.delete(object("Cluster", name, name)),
};
