import { isFalse, isTrue } from "@/lib/kube/conditions";
import type { KubeEvent } from "@/lib/kube/events";
import { fieldsAt, flagAt, listAt, numberAt, textAt, timeAt } from "@/lib/kube/fields";
import { sameKind } from "@/lib/kube/identity";
import { claimOn, type KubeObject } from "@/lib/kube/object";
import type { CacheReader } from "../cache/cache-reader";
import { MACHINE_HEALTH_CHECK } from "../names";
import type { Churn } from "./churn";
import type { ControlPlane } from "./control-plane";
import { Machine } from "./machine";
import { MachineGroup, MachinePool } from "./machine-group";
import { Resource, type Link } from "./resource";

/** A Cluster and everything below it. `readCluster` builds one. */
export class Cluster extends Resource {
  infrastructure?: Link;
  controlPlane?: Link<ControlPlane>;
  clusterClass?: Link;
  /** The add-on objects that name it. They are not in its tree, because no Machine or group waits for them. */
  addons: Resource[] = [];
  /** By the key of each group, what Refloat has seen of its latest Machines and edits. A single look has seen nothing. */
  churn: Churn = {};
  /** The source has only parts of it, and `object` stands in for the Cluster. */
  isPartial = false;
  private allResources?: Resource[];
  private allMachines?: Machine[];

  constructor(
    object: KubeObject,
    readonly reader: CacheReader,
  ) {
    super(object);
  }

  get managementCluster(): string {
    return this.reader.managementCluster;
  }

  get resources(): Resource[] {
    return (this.allResources ??= this.subtree);
  }

  get machines(): Machine[] {
    return (this.allMachines ??= this.resources.filter((resource) => resource instanceof Machine));
  }

  /** MachineDeployments, MachinePools, and MachineSets that stand alone. */
  get workerGroups(): MachineGroup[] {
    return this.children.filter(
      (child): child is MachineGroup => child instanceof MachineGroup && child !== this.controlPlane?.target,
    );
  }

  /** The control plane, and the worker groups. */
  get groups(): MachineGroup[] {
    const controlPlane = this.controlPlane?.target;
    return controlPlane ? [controlPlane, ...this.workerGroups] : this.workerGroups;
  }

  /** The Nodes that its Machines and pools name. */
  get nodeNames(): string[] {
    return [...this.machines.flatMap((it) => it.nodeName ?? []), ...this.pools.flatMap((it) => it.nodeNames)];
  }

  get pools(): MachinePool[] {
    return this.children.filter((child) => child instanceof MachinePool);
  }

  get healthChecks(): Resource[] {
    return this.children.filter((child) => sameKind(child, MACHINE_HEALTH_CHECK));
  }

  override get isPaused(): boolean {
    return this.isPausedWhole || super.isPaused;
  }

  /** `spec.paused` stops every controller. The annotation on a Cluster stops only the Cluster's own. */
  get isPausedWhole(): boolean {
    return flagAt(this.object, "spec.paused") === true;
  }

  /** When it was last resumed. The objects do not say whether that pause lasted seconds or days. */
  get resumedAt(): number | undefined {
    if (this.isPaused) return undefined;
    return this.conditionsOf("Paused").find(isFalse)?.since ?? timeAt(claimOn(this.object, "paused"), "time");
  }

  get hasInfrastructure(): boolean {
    const provisioned = flagAt(this.object, "status.initialization.infrastructureProvisioned");
    return provisioned ?? flagAt(this.object, "status.infrastructureReady") ?? false;
  }

  /** Whether the API server has ever answered. */
  get isInitialized(): boolean {
    return (
      this.conditionsOf("ControlPlaneInitialized").some(isTrue) ||
      flagAt(this.object, "status.initialization.controlPlaneInitialized") === true ||
      flagAt(this.object, "status.controlPlaneReady") === true
    );
  }

  get initializedAt(): number | undefined {
    return this.conditionsOf("ControlPlaneInitialized").find(isTrue)?.since;
  }

  get infrastructureReadyAt(): number | undefined {
    return this.conditionsOf("InfrastructureReady").find(isTrue)?.since;
  }

  get endpoint(): string | undefined {
    return textAt(this.object, "spec.controlPlaneEndpoint.host");
  }

  get endpointPort(): number | undefined {
    return numberAt(this.object, "spec.controlPlaneEndpoint.port");
  }

  get topologyVersion(): string | undefined {
    return textAt(this.object, "spec.topology.version");
  }

  get controlPlaneFailureDomains(): string[] {
    const byName = Object.entries(fieldsAt(this.object, "status.failureDomains") ?? {});
    const listed = listAt(this.object, "status.failureDomains").map(
      (domain) => [textAt(domain, "name") ?? "", domain] as const,
    );
    return [...byName, ...listed]
      .filter(([, domain]) => flagAt(domain, "controlPlane"))
      .map(([name]) => name)
      .sort();
  }

  eventsAbout(resource: Resource): KubeEvent[] {
    return this.reader.eventsAbout(resource);
  }
}
