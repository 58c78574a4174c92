import { isNotTrue, isTrue, type Condition } from "@/lib/kube/conditions";
import type { KubeEvent } from "@/lib/kube/events";
import { fieldsAt, flagAt, listAt, textAt } from "@/lib/kube/fields";
import type { KubeObject } from "@/lib/kube/object";
import type { ControlPlane } from "./control-plane";
import { Machine } from "./machine";
import { MachineGroup } from "./machine-group";
import type { Reader } from "./reader";
import { Resource, type Link } from "./resource";

/** A Cluster and everything below it. `readCluster` builds one. */
export class Cluster extends Resource {
  infrastructure?: Link;
  controlPlane?: Link<ControlPlane>;
  clusterClass?: Link;
  private allResources?: Resource[];
  private allMachines?: Machine[];

  constructor(
    object: KubeObject,
    readonly reader: Reader,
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

  override get isPaused(): boolean {
    return this.isPausedWhole || super.isPaused;
  }

  /** `spec.paused` stops every controller. The annotation on a Cluster stops only the Cluster's own. */
  get isPausedWhole(): boolean {
    return flagAt(this.object, "spec.paused") === true;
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

  /** Reported from Cluster API v1.9 on. */
  get failedProbe(): Condition | undefined {
    return this.conditionsOf("RemoteConnectionProbe").find(isNotTrue);
  }

  get endpoint(): string | undefined {
    return textAt(this.object, "spec.controlPlaneEndpoint.host");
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
