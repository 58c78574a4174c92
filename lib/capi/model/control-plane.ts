import { isFalse, isTrue, type Condition } from "@/lib/kube/conditions";
import { listAt, numberAt, textAt, timeAt, valueAt } from "@/lib/kube/fields";
import { annotationOf, hasAnnotation } from "@/lib/kube/object";
import { days, earliest } from "@/lib/kube/time";
import { ANNOTATION } from "../names";
import { conditionTypes, providerOf, PROVIDERS } from "../providers";
import type { Membership } from "../providers/provider";
import { isBehind } from "../versions";
import type { Machine } from "./machine";
import { MachineGroup } from "./machine-group";
import { isNormal } from "./polarity";
import { referencesOf } from "./references";

const TEMPLATE_PATHS = ["spec.infrastructureRef", "infrastructureRef", "infrastructureTemplate"];
const UPDATING = /(Updating|Upgrading)$/;

export class ControlPlane extends MachineGroup {
  /** Absent for a provider whose way of removing members Refloat does not know. */
  get membership(): Membership | undefined {
    return providerOf(this).membership;
  }

  /** When the first of its Machines' certificates expire. Only some providers report that. */
  get certificatesExpireAt(): number | undefined {
    return earliest(this.machines.map((machine) => (machine.isDeleting ? undefined : machine.certificatesExpireAt)));
  }

  /** The lowest version that runs. */
  get runningVersion(): string | undefined {
    // From Cluster API v1.14 on a provider lists every version, oldest first.
    return textAt(listAt(this.object, "status.versions")[0], "version") ?? textAt(this.object, "status.version");
  }

  /** Cluster API counts a replica as ready by its Node, so Machines that get none would never count. */
  override get ready(): number {
    const running = this.machines.filter((it) => !it.expectsNode && it.hasInfrastructure && !it.isDeleting);
    return Math.max(super.ready, running.length);
  }

  /** For one without Machines: the conditions by which it, or a cloud resource below it, reports an update. */
  get updateConditions(): Condition[] {
    return this.subtree
      .flatMap(({ conditions }) => conditions)
      .filter((it) => (isTrue(it) ? UPDATING.test(it.type) : UPDATING.test(it.reason ?? "") && !isNormal(it)));
  }

  /** Whether one without Machines has been up, and is now being changed or should be. */
  get isUpdating(): boolean {
    if (!this.isManaged || !(this.isProvisioned || this.runningVersion)) return false;
    return isBehind(this.runningVersion, this.version) || this.updateConditions.length > 0;
  }

  get isRemediating(): boolean {
    return hasAnnotation(this.object, ANNOTATION.remediationInProgress);
  }

  /** How often in a row a Machine made by a remediation had to be remediated itself. */
  remediationRetriesSince(since: number): number {
    const last = valueAt(this.object, "status.lastRemediation");
    // The record stays as long as the replacement Machine does, so it may describe an earlier incident.
    const isHistory = (timeAt(last, "time") ?? timeAt(last, "timestamp") ?? since) < since;
    return isHistory ? 0 : (numberAt(last, "retryCount") ?? 0);
  }

  /** How long before their expiry it replaces Machines to renew their certificates, if it does. */
  get renewsBefore(): number | undefined {
    // A provider without a profile may have copied the field.
    const [lead] = PROVIDERS.flatMap(({ certificates }) => certificates?.renewalField ?? [])
      .flatMap((field) => [`spec.rollout.before.${field}`, `spec.rolloutBefore.${field}`])
      .flatMap((path) => numberAt(this.object, path) ?? []);
    return lead === undefined ? undefined : days(lead);
  }

  /** Whether it runs without Machines: as a cloud's managed service, or as Pods. */
  get isManaged(): boolean {
    if (this.machines.length > 0) return false;
    const hasTemplate = () => referencesOf(this.object).some(({ target }) => target.kind.endsWith("Template"));
    return this.desired === undefined || (!this.membership && !hasTemplate());
  }

  /** The Machine conditions that the provider's preflight check wants True. */
  get memberHealthTypes(): readonly string[] {
    const { healthConditions = [], externalEtcdPath } = this.membership ?? {};
    if (!externalEtcdPath || listAt(this.object, externalEtcdPath).length === 0) return healthConditions;
    const etcd = [...conditionTypes("etcdPod"), ...conditionTypes("etcdMember")];
    return healthConditions.filter((type) => !etcd.includes(type));
  }

  memberConditions(machine: Machine): Condition[] {
    return machine.conditionsOf(...this.memberHealthTypes);
  }

  /** Mirrors the provider's preflight check, in which an absent condition counts as unhealthy. */
  passesPreflight(machine: Machine): boolean {
    return this.memberHealthTypes.every((type) => {
      const reported = machine.conditionsOf(type);
      return reported.length > 0 && reported.every(isTrue);
    });
  }

  /** Stricter than preflight, whose conditions can stay True on a Node that is not Ready. */
  isHealthyMember(machine: Machine): boolean {
    return !machine.isDeleting && machine.node.state === "healthy" && this.passesPreflight(machine);
  }

  override isOutdated(machine: Machine): boolean {
    if (super.isOutdated(machine)) return true;
    const isCurrent = machine.conditionsOf("UpToDate").some(isTrue) || machine.isOutdatedOnlyBySuffix;
    if (isCurrent || this.rolloutConditions.length === 0) return false;
    const infrastructure = machine.infrastructure?.target;
    const clonedFrom = infrastructure && annotationOf(infrastructure.object, ANNOTATION.clonedFromName);
    const [template] = TEMPLATE_PATHS.flatMap((path) => textAt(this.object, `spec.machineTemplate.${path}.name`) ?? []);
    if (clonedFrom && template && clonedFrom !== template) return true;
    // The cause may lie in bootstrap settings, which Refloat does not hold. The newest Machines are the current ones.
    const upToDate =
      numberAt(this.object, "status.upToDateReplicas") ?? numberAt(this.object, "status.updatedReplicas") ?? 0;
    const rolloutAfter = timeAt(this.object, "spec.rolloutAfter") ?? timeAt(this.object, "spec.rollout.after") ?? 0;
    const born = machine.createdAt ?? 0;
    const newer = this.machines.filter(({ createdAt = 0 }) => createdAt > born);
    return newer.length >= upToDate || (born < rolloutAfter && rolloutAfter <= (this.rolloutSince ?? 0));
  }

  /** Whether its next step is to take a member out. */
  get hasSurplus(): boolean {
    if (this.desired === undefined || this.machines.length === 0) return false;
    const surge =
      valueAt(this.object, "spec.rollout.strategy.rollingUpdate.maxSurge") ??
      valueAt(this.object, "spec.rolloutStrategy.rollingUpdate.maxSurge");
    const scalesDownFirst = (surge === 0 || surge === "0") && this.isRollingOut;
    return scalesDownFirst ? this.machines.length >= this.desired : this.machines.length > this.desired;
  }

  /** The Machines that the provider may take out next: more than one where it breaks a tie arbitrarily. */
  nextToRemove(failureDomains: readonly string[]): Machine[] {
    const outdated = this.machines.filter((machine) => this.isOutdated(machine));
    const isMarked = ({ object }: Machine) => hasAnnotation(object, ANNOTATION.deleteMachine);
    const isFailing = (machine: Machine) => this.memberConditions(machine).some(isFalse);
    const failing = this.membership?.removesUnhealthyFirst ? outdated.filter(isFailing) : [];
    const tiers = [outdated.filter(isMarked), this.machines.filter(isMarked), failing, outdated, this.machines];
    const candidates = tiers.find((tier) => tier.length > 0) ?? [];

    const oldest = (machines: Machine[]) =>
      machines.toSorted((a, b) => (a.createdAt ?? 0) - (b.createdAt ?? 0)).slice(0, 1);
    const strays = candidates.filter(({ failureDomain = "" }) => !failureDomains.includes(failureDomain));
    if (strays.length > 0) return oldest(strays);

    const inDomain = (machines: Machine[], domain: string) =>
      machines.filter(({ failureDomain }) => failureDomain === domain);
    const weight = (domain: string) =>
      inDomain(candidates, domain).length * 1000 + inDomain(this.machines, domain).length;
    const heaviest = Math.max(...failureDomains.map(weight));
    return failureDomains
      .filter((domain) => weight(domain) === heaviest)
      .flatMap((domain) => oldest(inDomain(candidates, domain)));
  }
}
