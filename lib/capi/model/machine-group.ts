import { hasReason, isFalse, isTrue, timesOf, type Condition } from "@/lib/kube/conditions";
import { flagAt, listAt, numberAt, textAt, timeAt } from "@/lib/kube/fields";
import { annotationOf, claimOn } from "@/lib/kube/object";
import { earliest, latest } from "@/lib/kube/time";
import { ANNOTATION } from "../names";
import { providerOf } from "../providers";
import { differ } from "../versions";
import { Machine } from "./machine";
import { perResource, Resource, type Link } from "./resource";

const REVISION = "machinedeployment.clusters.x-k8s.io/revision";

const rolloutConditionsOf = perResource((group: MachineGroup): Condition[] => {
  const rollingOut = group.conditionsOf("RollingOut").filter(isTrue);
  const outdated =
    rollingOut.length > 0 ? group.machines.filter((it) => it.conditionsOf("UpToDate").some(isFalse)) : [];
  if (outdated.length > 0 && outdated.every(({ isOutdatedOnlyBySuffix }) => isOutdatedOnlyBySuffix)) return [];
  return [
    ...rollingOut,
    ...group.conditionsOf("MachinesSpecUpToDate").filter(isFalse),
    ...group.conditionsOf("Ready").filter(hasReason("RollingUpdateInProgress")),
  ];
});

/** Whatever keeps a number of Machines: a control plane, MachineDeployment, MachineSet or MachinePool. */
export class MachineGroup extends Resource {
  private ownMachines?: Machine[];
  private hasOutdated?: boolean;

  get machines(): Machine[] {
    return (this.ownMachines ??= this.children.flatMap((child) =>
      child instanceof Machine ? [child] : child instanceof MachineGroup ? child.machines : [],
    ));
  }

  /** Absent where the provider manages the servers itself, as for a managed control plane. */
  get desired(): number | undefined {
    return numberAt(this.object, "spec.replicas");
  }

  /** The size below which cluster-autoscaler does not shrink it. The autoscaler does not grow it back to that. */
  get autoscalerMinimum(): number | undefined {
    return Number(annotationOf(this.object, ANNOTATION.autoscalerMinSize)) || undefined;
  }

  get replicas(): number {
    return numberAt(this.object, "status.replicas") ?? 0;
  }

  get ready(): number {
    return numberAt(this.object, "status.readyReplicas") ?? 0;
  }

  /** The Kubernetes version that it should run. */
  get version(): string | undefined {
    return textAt(this.object, "spec.template.spec.version") ?? textAt(this.object, "spec.version");
  }

  get rolloutConditions(): Condition[] {
    return rolloutConditionsOf(this);
  }

  get scalingConditions(): Condition[] {
    return [
      ...this.conditionsOf("ScalingUp", "ScalingDown").filter(isTrue),
      ...this.conditionsOf("Resized").filter(isFalse),
    ];
  }

  get rolloutSince(): number | undefined {
    return earliest(timesOf(this.rolloutConditions));
  }

  get isRollingOut(): boolean {
    this.hasOutdated ??= this.machines.some((machine) => this.isOutdated(machine));
    return this.hasOutdated || this.rolloutConditions.length > 0;
  }

  get replacesOnDelete(): boolean {
    const strategy = textAt(this.object, "spec.rollout.strategy.type") ?? textAt(this.object, "spec.strategy.type");
    return strategy === "OnDelete";
  }

  /** A rollout that waits for a person by design. */
  get isRolloutHeld(): boolean {
    return this.replacesOnDelete || flagAt(this.object, "spec.paused") === true;
  }

  isOutdated(machine: Machine): boolean {
    if (differ(machine.version, this.version)) return true;
    return machine.conditionsOf("UpToDate").some(isFalse) && !machine.isOutdatedOnlyBySuffix;
  }

  /**
   * When the work began, a Machine became ready, or a healthy one began deleting. Creating or deleting a Machine
   * that was never ready does not count, because a health check can repeat that for ever.
   */
  get lastProgress(): number | undefined {
    const resultOf = (machine: Machine) => {
      if (machine.inPlaceUpdate) return machine.inPlaceUpdate.since;
      if (!machine.isDeleting) return this.isOutdated(machine) ? undefined : machine.deliveredAt;
      const wasSound = machine.nodeName && !machine.conditionsOf("HealthCheckSucceeded").some(isFalse);
      return wasSound ? machine.lastProgress : undefined;
    };
    return latest([
      this.createdAt,
      this.deletingSince,
      this.rolloutSince ?? earliest(timesOf(this.scalingConditions)),
      ...this.children.map((child) => (child instanceof MachineGroup ? child.createdAt : undefined)),
      ...this.machines.map(resultOf),
    ]);
  }

  /** When the last of its Machines has been ready for `minReadySeconds`. Until then it waits by design. */
  get availableAt(): number | undefined {
    return latest(this.machines.map(({ availableAt }) => availableAt));
  }

  /** The last resume, or edit by whoever sets its size. Neither is progress, but either may have started the work. */
  get unblockedAt(): number | undefined {
    return latest([timeAt(claimOn(this.object, "replicas"), "time"), this.conditionsOf("Paused").find(isFalse)?.since]);
  }
}

export class MachineSet extends MachineGroup {
  get revision(): number {
    return Number(annotationOf(this.object, REVISION)) || 0;
  }

  /** The MachineSet that replaces one of its Machines. Under OnDelete an old one shrinks, and the current one grows. */
  get successorSet(): MachineSet {
    const { parent } = this;
    return (parent instanceof MachineDeployment && parent.replacesOnDelete && parent.currentSet) || this;
  }

  /** Its MachineDeployment rolls out. A MachineSet never replaces a Machine for being old. */
  override get isRollingOut(): boolean {
    return false;
  }
}

export class MachineDeployment extends MachineGroup {
  private newestSet?: MachineSet;

  get currentSet(): MachineSet | undefined {
    return (this.newestSet ??= this.children
      .filter((child) => child instanceof MachineSet)
      .toSorted((a, b) => a.revision - b.revision || (a.createdAt ?? 0) - (b.createdAt ?? 0))
      .at(-1));
  }

  override isOutdated(machine: Machine): boolean {
    return super.isOutdated(machine) || (machine.parent instanceof MachineSet && machine.parent !== this.currentSet);
  }
}

export class MachinePool extends MachineGroup {
  infrastructure?: Link;
  bootstrap?: Link;

  /** Where an autoscaler outside Cluster API sets the size, `spec.replicas` may be only the size at the start. */
  override get desired(): number | undefined {
    const pool = this.infrastructure?.target;
    const managedBy = annotationOf(this.object, ANNOTATION.replicasManagedBy) ?? "false";
    const isAutoscaled = managedBy !== "false" || (pool && providerOf(pool).isAutoscaled?.(pool.object));
    return isAutoscaled && pool?.isProvisioned ? this.replicas : super.desired;
  }

  /** A managed pool has no config, and an empty name in place of the data. */
  get hasBootstrapData(): boolean {
    return !this.bootstrap || textAt(this.object, "spec.template.spec.bootstrap.dataSecretName") !== undefined;
  }

  /** The versions of its Nodes, oldest first. It lists them from Cluster API v1.14 on. */
  get nodeVersions(): string[] {
    return listAt(this.object, "status.versions").flatMap((entry) => textAt(entry, "version") ?? []);
  }

  /** The instances that the provider reports. */
  get instances(): number {
    return listAt(this.object, "spec.providerIDList").length;
  }

  get nodeNames(): string[] {
    return listAt(this.object, "status.nodeRefs").flatMap((ref) => textAt(ref, "name") ?? []);
  }

  get nodes(): number {
    return listAt(this.object, "status.nodeRefs").length;
  }

  /** The provider's own objects for instances that have a Node, and are not ready. The pool does not count those yet. */
  get unreadyInstances(): Resource[] {
    const below = this.infrastructure?.target?.subtree ?? [];
    return below.filter(
      ({ object, isProvisioned }) => isProvisioned === false && textAt(object, "status.nodeRef.name"),
    );
  }

  /** Without pool Machines the v1beta2 counter only copies the replica count. */
  override get ready(): number {
    const counted =
      this.isModern && this.machines.length === 0
        ? numberAt(this.object, "status.deprecated.v1beta1.readyReplicas")
        : undefined;
    return Math.min(counted ?? super.ready, this.nodes);
  }

  override get lastProgress(): number | undefined {
    const changes = this.conditionsOf("ReplicasReady", "InfrastructureReady");
    return latest([super.lastProgress, ...timesOf(changes)]);
  }
}
