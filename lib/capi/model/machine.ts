import { hasReason, isFalse, isNotTrue, isTrue, timesOf, type Condition } from "@/lib/kube/conditions";
import { flagAt, listAt, numberAt, textAt, timeAt } from "@/lib/kube/fields";
import { hasLabel } from "@/lib/kube/object";
import { earliest, hours, latest, minutes, seconds } from "@/lib/kube/time";
import { ANNOTATION, LABEL } from "../names";
import { differ, isKubernetesVersion, withoutSuffix } from "../versions";
import { readDeletion, timeoutOf, type Deletion } from "./machine-deletion";
import { perResource, Resource, type Link } from "./resource";

export interface NodeHealth {
  /** `none`: it never had a Node. `uninspected`: the controllers cannot tell, which says nothing about the Node. */
  state: "none" | "healthy" | "unhealthy" | "missing" | "uninspected";
  since?: number;
  conditions: Condition[];
}

/** No condition says when a Node first joined. One that turned Ready this long after its server did had joined before. */
const JOINS_WITHIN = hours(1);

const isMissing = hasReason("NodeNotFound", "NodeDeleted");
const isUninspected = hasReason("ConnectionDown", "InspectionFailed", "NodeInspectionFailed", "InternalError");

const nodeOf = perResource((machine: Machine): NodeHealth => {
  const all = machine.conditionsOf("NodeReady", "NodeHealthy");
  const conditions = all.filter(isNotTrue);
  const since = earliest(timesOf(conditions));
  if (!machine.nodeName) return { state: "none", since, conditions };
  // Without a connection the v1beta1 condition keeps its last value, whatever that was.
  if (all.length === 0 || conditions.some(isUninspected)) return { state: "uninspected", since, conditions };
  const missing = conditions.filter(isMissing);
  if (missing.length > 0) return { state: "missing", since: latest(timesOf(missing)), conditions: missing };
  if (conditions.length === 0) return { state: "healthy", since: latest(timesOf(all)), conditions: all };
  return { state: conditions.every(hasReason("Deleting")) ? "uninspected" : "unhealthy", since, conditions };
});

export class Machine extends Resource {
  infrastructure?: Link;
  bootstrap?: Link;

  get isControlPlane(): boolean {
    return hasLabel(this.object, LABEL.controlPlane) || this.parent?.group.startsWith("controlplane.") === true;
  }

  get role(): "control-plane" | "etcd" | "worker" {
    if (this.isControlPlane) return "control-plane";
    return hasLabel(this.object, LABEL.etcdCluster) ? "etcd" : "worker";
  }

  /** IP addresses before host names. */
  get addresses(): string[] {
    const all = listAt(this.object, "status.addresses");
    const ips = all.filter((entry) => textAt(entry, "type")?.endsWith("IP"));
    return [...new Set([...ips, ...all].flatMap((entry) => textAt(entry, "address") ?? []))];
  }

  get version(): string | undefined {
    return textAt(this.object, "spec.version");
  }

  /** What its Node reports. The image decides that, and `version` only asks for it. */
  get kubeletVersion(): string | undefined {
    return textAt(this.object, "status.nodeInfo.kubeletVersion");
  }

  /** Whether its kubelet is at `version`, a vendor's suffix aside. Undefined if either is not reported. */
  get isKubeletAtVersion(): boolean | undefined {
    const { kubeletVersion, version } = this;
    if (!kubeletVersion || !version || !isKubernetesVersion(version)) return undefined;
    return !differ(withoutSuffix(kubeletVersion), withoutSuffix(version));
  }

  /** `version`, unless its kubelet says otherwise. */
  get runningVersion(): string | undefined {
    return this.isKubeletAtVersion === false ? this.kubeletVersion : (this.version ?? this.kubeletVersion);
  }

  get providerId(): string | undefined {
    return textAt(this.object, "spec.providerID");
  }

  /** Whether it runs on a spot instance. */
  get isInterruptible(): boolean {
    return flagAt(this.infrastructure?.target?.object, "status.interruptible") === true;
  }

  get failureDomain(): string | undefined {
    return textAt(this.object, "spec.failureDomain");
  }

  get nodeName(): string | undefined {
    return textAt(this.object, "status.nodeRef.name");
  }

  /** False for a member of an external etcd, or of a control plane that runs no kubelet. */
  get expectsNode(): boolean {
    if (this.nodeName) return true;
    const isEtcd = hasLabel(this.object, LABEL.etcdCluster);
    return !isEtcd && flagAt(this.parent?.object, "status.externalManagedControlPlane") !== true;
  }

  /** The condition that says so, while it is updated without being replaced. */
  get inPlaceUpdate(): Condition | undefined {
    return this.isDeleting ? undefined : this.conditionsOf("Updating").find(isTrue);
  }

  /** When that last ended. A new Machine gets the condition before it has a server, so only a later time counts. */
  get updatedInPlaceAt(): number | undefined {
    const since = this.conditionsOf("Updating")[0]?.since;
    const provisionedAt = latest(timesOf(this.conditionsOf("InfrastructureReady").filter(isTrue)));
    return since !== undefined && provisionedAt !== undefined && since > provisionedAt + minutes(1) ? since : undefined;
  }

  get hasBootstrapData(): boolean {
    return !this.bootstrap || textAt(this.object, "spec.bootstrap.dataSecretName") !== undefined;
  }

  get hasInfrastructure(): boolean {
    const provisioned = flagAt(this.object, "status.initialization.infrastructureProvisioned");
    return provisioned ?? flagAt(this.object, "status.infrastructureReady") ?? false;
  }

  /** When its server could first be asked for. */
  get bootstrappedAt(): number | undefined {
    return latest([
      this.createdAt,
      ...timesOf(this.conditionsOf("BootstrapReady", "BootstrapConfigReady").filter(isTrue)),
    ]);
  }

  get certificatesExpireAt(): number | undefined {
    return timeAt(this.object, "status.certificatesExpiryDate");
  }

  get deletion(): Deletion | undefined {
    return readDeletion(this, this.infrastructure?.target);
  }

  /** How long its drain may take before Cluster API goes on without it. Undefined: for ever. */
  get drainTimeout(): number | undefined {
    return timeoutOf(this, "nodeDrainTimeout");
  }

  /** The annotations that will hold up its deletion until their owners remove them. */
  get hooks(): string[] {
    return Object.keys(this.object.metadata.annotations ?? {})
      .filter((key) => key.startsWith(ANNOTATION.preDrainHook) || key.startsWith(ANNOTATION.preTerminateHook))
      .sort();
  }

  get node(): NodeHealth {
    return nodeOf(this);
  }

  /** When it became Ready with a healthy Node. Nothing while it is not. */
  get readyAt(): number | undefined {
    if (!this.expectsNode) return this.conditionsOf("InfrastructureReady").find(isTrue)?.since;
    const ready = this.conditionsOf("Ready");
    const { state, since } = this.node;
    return state === "healthy" && ready.every(isTrue) ? latest([this.createdAt, since, ...timesOf(ready)]) : undefined;
  }

  /** When it first became ready, or finished an in-place update. A Node that is only Ready again is neither. */
  get deliveredAt(): number | undefined {
    const { readyAt, node } = this;
    if (readyAt === undefined) return undefined;
    const provisionedAt = latest([this.createdAt, ...timesOf(this.conditionsOf("InfrastructureReady"))]);
    const isReadyAgain = (node.since ?? 0) - (provisionedAt ?? 0) > JOINS_WITHIN;
    return isReadyAgain ? latest([provisionedAt, ...timesOf(this.conditionsOf("UpToDate"))]) : readyAt;
  }

  /** When `minReadySeconds` ends, which may lie ahead. In v1beta1 that field is on its MachineSet. */
  get availableAt(): number | undefined {
    const { readyAt, object, parent } = this;
    const wait = numberAt(object, "spec.minReadySeconds") ?? numberAt(parent?.object, "spec.minReadySeconds");
    return readyAt !== undefined && wait ? readyAt + seconds(wait) : undefined;
  }

  /** The conditions that `spec.readinessGates` adds to Ready, where they are not as wanted or not there at all. */
  get unmetGates(): { type: string; condition?: Condition }[] {
    return listAt(this.object, "spec.readinessGates").flatMap((gate) => {
      const type = textAt(gate, "conditionType");
      const [condition] = this.conditionsOf(type ?? "");
      const isMet = textAt(gate, "polarity") === "Negative" ? isFalse : isTrue;
      return type && !(condition && isMet(condition)) ? [{ type, condition }] : [];
    });
  }

  /** Cluster API v1.14.0 calls a Machine outdated for ever if its kubelet adds a vendor's suffix to the version. */
  get isOutdatedOnlyBySuffix(): boolean {
    return (
      this.conditionsOf("UpToDate").some(hasReason("Updating")) &&
      !this.inPlaceUpdate &&
      ["-", "+"].some((mark) => this.kubeletVersion?.startsWith(`${this.version}${mark}`))
    );
  }

  /** The last step that it took on its way in or out. */
  get lastProgress(): number | undefined {
    const steps = this.conditionsOf("BootstrapReady", "BootstrapConfigReady", "InfrastructureReady", "NodeHealthy");
    const done = steps.filter(isTrue);
    return latest([
      this.createdAt,
      ...timesOf(done),
      this.inPlaceUpdate?.since,
      this.deletingSince,
      this.deletion?.since,
    ]);
  }
}
