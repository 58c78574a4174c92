import { Drafts, label, set, type Draft, type Placement } from "./draft";

export interface ClusterOptions extends Placement {
  name: string;
  /** "OpenStack", "AWS", or the prefix of any other provider's kinds. */
  infrastructure: string;
  controlPlane: "Kubeadm" | "CK8s" | "AWSManaged";
  members: number;
  workers: number;
  version: string;
  age: number;
}

export interface MachineDraft {
  machine: Draft;
  infrastructure: Draft;
  /** The provider's own object below the infrastructure machine, where it has one. */
  server?: Draft;
  bootstrap: Draft;
}

export function infrastructureSpec({ options }: ClusterDraft): object {
  if (options.infrastructure === "AWS") return { instanceType: "m6i.large" };
  return options.infrastructure === "OpenStack" ? { flavor: "m1.large", image: { filter: { name: "node" } } } : {};
}

const AT_REST = ["RollingOut", "ScalingUp", "ScalingDown", "Paused", "Deleting"].map(
  (type) => `${type}=False/Not${type}`,
);

/** A cluster's objects, before it has any Machine. */
export class ClusterDraft extends Drafts {
  readonly name: string;
  readonly cluster: Draft;
  readonly infrastructure: Draft;
  readonly controlPlane: Draft;
  readonly deployment: Draft;
  readonly machineSet: Draft;
  readonly members: MachineDraft[] = [];
  readonly workers: MachineDraft[] = [];

  constructor(readonly options: ClusterOptions) {
    super(options);
    this.name = options.name;
    this.cluster = this.addCluster();
    this.infrastructure = this.addInfrastructure();
    this.controlPlane = this.addControlPlane();
    this.deployment = this.addWorkerGroup("MachineDeployment", `${this.name}-workers`, this.cluster);
    this.machineSet = this.addWorkerGroup("MachineSet", `${this.name}-workers-r1`, this.deployment);
  }

  get bootstrapProvider(): string {
    return this.options.controlPlane === "CK8s" ? "CK8s" : "Kubeadm";
  }

  get identityRef(): object {
    return { name: `${this.name}-cloud-config`, cloudName: "openstack" };
  }

  member(index = 0): MachineDraft {
    return required(this.members.at(index));
  }

  worker(index = 0): MachineDraft {
    return required(this.workers.at(index));
  }

  find(kind: string, name: string): Draft {
    return required(this.objects.find((object) => object.kind === kind && object.metadata.name === name));
  }

  /** Adds an object that carries this cluster's name label. */
  addMember(...parameters: Parameters<Drafts["add"]>): Draft {
    const object = this.add(...parameters);
    label(object, "cluster.x-k8s.io/cluster-name", this.name);
    return object;
  }

  /** Sets the replica counters of a control plane, MachineDeployment or MachineSet. */
  count(group: Draft, { replicas, ready = replicas, upToDate = replicas }: Counts): void {
    const modern = this.oldStatus(group) !== "status";
    set(group, { "status.replicas": replicas, "status.readyReplicas": ready });
    if (modern) set(group, { "status.upToDateReplicas": upToDate, "status.availableReplicas": ready });
    else if (group.kind !== "MachineSet") set(group, { "status.updatedReplicas": upToDate });
  }

  addWorkerGroup(kind: string, name: string, owner: Draft, age = this.options.age): Draft {
    const { workers, version, infrastructure } = this.options;
    const templateName = `${this.name}-workers`;
    const labels = { "cluster.x-k8s.io/cluster-name": this.name, "cluster.x-k8s.io/deployment-name": templateName };
    const machineSpec = {
      clusterName: this.name,
      version,
      bootstrap: { configRef: this.ref(`${this.bootstrapProvider}ConfigTemplate`, templateName) },
      infrastructureRef: this.ref(`${infrastructure}MachineTemplate`, templateName),
    };
    const group = this.add(
      kind,
      name,
      { age, owner },
      {
        "metadata.labels": labels,
        spec: {
          clusterName: this.name,
          replicas: workers,
          selector: { matchLabels: labels },
          template: { spec: machineSpec },
        },
        "status.observedGeneration": 1,
      },
    );
    this.count(group, { replicas: workers });
    const available = kind === "MachineSet" ? "MachinesCreated" : "Available";
    this.oldConditions(group, ["Ready", available], { ago: age });
    this.newConditions(group, [...(kind === "MachineSet" ? [] : [available]), "MachinesReady", ...AT_REST], {
      ago: age,
    });
    if (kind === "MachineDeployment") {
      const placed = { age, owner: this.cluster };
      this.add(`${this.bootstrapProvider}ConfigTemplate`, templateName, placed, {
        "spec.template": this.bootstrapTemplate,
      });
      this.add(`${infrastructure}MachineTemplate`, templateName, placed, {
        "spec.template.spec": infrastructureSpec(this),
      });
    }
    return group;
  }

  private get bootstrapTemplate(): object {
    return { spec: { files: [{ path: "/etc/motd", content: "Managed by Cluster API" }] } };
  }

  get memberCount(): number {
    return this.options.controlPlane === "AWSManaged" ? 0 : this.options.members;
  }

  private get infrastructureKind(): string {
    return this.options.controlPlane === "AWSManaged" ? "AWSManagedCluster" : `${this.options.infrastructure}Cluster`;
  }

  private addCluster(): Draft {
    const { name, age, controlPlane, namespace, site } = this.options;
    const cluster = this.add(
      "Cluster",
      name,
      { age },
      {
        "metadata.finalizers": ["cluster.cluster.x-k8s.io"],
        spec: {
          controlPlaneEndpoint: { host: [name, namespace, site, "example.com"].filter(Boolean).join("."), port: 6443 },
          controlPlaneRef: this.ref(`${controlPlane}ControlPlane`, `${name}-cp`),
          infrastructureRef: this.ref(this.infrastructureKind, name),
        },
        status: {
          phase: "Provisioned",
          observedGeneration: 1,
          ...this.either<object>(
            { infrastructureReady: true, controlPlaneReady: true },
            { initialization: { infrastructureProvisioned: true, controlPlaneInitialized: true } },
          ),
        },
      },
    );
    const both = ["InfrastructureReady", "ControlPlaneInitialized"];
    this.oldConditions(cluster, ["Ready", ...both, "ControlPlaneReady"], { ago: age });
    const available = ["Available", "RemoteConnectionProbe", ...both, "ControlPlaneAvailable", "WorkersAvailable"];
    this.newConditions(cluster, [...available, ...AT_REST], { ago: age });
    return cluster;
  }

  private addInfrastructure(): Draft {
    const { name, age, infrastructure } = this.options;
    const kind = this.infrastructureKind;
    const object = this.addMember(
      kind,
      name,
      { age, owner: this.cluster },
      {
        "metadata.finalizers": [`${kind.toLowerCase()}.infrastructure.cluster.x-k8s.io`],
        spec: {},
        "status.ready": true,
      },
    );
    if (infrastructure === "OpenStack") {
      set(object, { "spec.identityRef": this.identityRef });
      label(this.add("Secret", `${name}-cloud-config`, { age }), "clusterctl.cluster.x-k8s.io/move");
    } else if (kind !== "AWSManagedCluster") this.oldConditions(object, ["Ready"], { ago: age });
    return object;
  }

  private addControlPlane(): Draft {
    const { name, age, version, controlPlane: provider, infrastructure, members } = this.options;
    const controlPlane = this.addMember(
      `${provider}ControlPlane`,
      `${name}-cp`,
      { age, owner: this.cluster },
      {
        "metadata.finalizers": [`${provider.toLowerCase()}.controlplane.cluster.x-k8s.io`],
        "spec.version": version,
        "status.version": version,
      },
    );
    const modern = this.oldStatus(controlPlane) !== "status";
    set(
      controlPlane,
      modern
        ? { "status.initialization.controlPlaneInitialized": true }
        : { "status.ready": true, "status.initialized": true },
    );
    this.oldConditions(controlPlane, ["Ready"], { ago: age });
    for (const purpose of ["ca", "kubeconfig"])
      this.addMember("Secret", `${name}-${purpose}`, { age, owner: controlPlane });
    if (provider === "AWSManaged") return controlPlane;

    const template = this.ref(`${infrastructure}MachineTemplate`, `${name}-cp`, modern ? "v1beta2" : "v1beta1");
    const templatePath =
      provider === "CK8s" ? "infrastructureTemplate" : modern ? "spec.infrastructureRef" : "infrastructureRef";
    set(controlPlane, {
      "spec.replicas": members,
      [`spec.machineTemplate.${templatePath}`]: template,
      "status.observedGeneration": 1,
    });
    if (provider === "Kubeadm") set(controlPlane, { "spec.kubeadmConfigSpec.format": "cloud-config" });
    this.add(
      `${infrastructure}MachineTemplate`,
      `${name}-cp`,
      { age, owner: this.cluster },
      { "spec.template.spec": infrastructureSpec(this) },
    );
    this.count(controlPlane, { replicas: members });
    const healthy = [
      "Available",
      "MachinesReady",
      "ControlPlaneComponentsHealthy",
      ...(provider === "Kubeadm" ? ["EtcdClusterHealthy"] : []),
    ];
    this.oldConditions(controlPlane, [...healthy, "Resized"], { ago: age });
    this.newConditions(controlPlane, [...healthy, ...AT_REST], { ago: age });
    return controlPlane;
  }
}

interface Counts {
  replicas: number;
  ready?: number;
  upToDate?: number;
}

function required<T>(part: T | undefined): T {
  if (!part) throw new Error("The cluster was built without that part");
  return part;
}
