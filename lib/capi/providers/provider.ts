import { isFalse, readConditions, type Condition } from "@/lib/kube/conditions";
import type { GroupKind, ObjectRef } from "@/lib/kube/identity";
import type { Fields, KubeObject } from "@/lib/kube/object";

/** How a control plane provider checks its members and removes one. */
export interface Membership {
  /** Machine conditions that must be True on the other Machines before the provider removes one. */
  healthConditions: readonly string[];
  /** The path of the list of external etcd endpoints. If it is set, the provider reports no etcd conditions. */
  externalEtcdPath?: string;
  /** The pre-terminate hook under which the provider removes a member. Without one, it does so before it deletes. */
  cleanupHook?: string;
  /** Whether an outdated Machine with unhealthy components goes before a merely outdated one. */
  removesUnhealthyFirst: boolean;
  /** The commands with which an operator lists the members, and removes one. A member has its Node's name. */
  listMembers: string;
  removeMember: (quotedName: string) => string;
  /** Set if the provider must reach a member to move etcd's leadership off it: the command that shows the leader. */
  showLeader?: string;
}

/**
 * `serving`: a control plane Machine counts as down while it is False. `controlPlane`: the control plane's health.
 * `informational`: neither status is a fault. An entry `Type/Reason` says so of that reason alone.
 */
export type ConditionRole = "serving" | "etcdMember" | "etcdPod" | "controlPlane" | "serverReady" | "informational";

type Reason = "podStarting" | "inspectionFailed" | "failureEvent";
/** `nameBasedProviderID`: a provider ID made from a name, which two unrelated clusters can share. */
export type Pattern = `${Reason}Reason` | `${"conflict" | "missingMember"}Message` | "nameBasedProviderID";

/** A provider's profile: what Refloat knows of it beyond the Cluster API contract. */
export interface ProviderProfile {
  name: string;
  /** An object is the provider's if its API group is listed and its kind matches. */
  groups: readonly string[];
  kinds: RegExp;

  // Providers copy these four from each other, so they apply to the objects of every provider.
  conditions?: Partial<Record<ConditionRole, readonly string[]>>;
  /** By condition type: the control plane component that it reports on, as a finding names it. */
  components?: Record<string, string>;
  /** By a Machine's condition: the static Pod that it reports on, whose name goes on with that of its Node. */
  staticPods?: Record<string, string>;
  patterns?: Partial<Record<Pattern, RegExp>>;
  /** Paths under `spec` to add to the allow-list. Never list one that may hold a credential. */
  keepFields?: readonly string[];

  /** Its API versions are named after Cluster API's, so its v1beta2 has the v1beta2 status layout. */
  followsCoreVersions?: boolean;
  membership?: Membership;
  /** The MachineSet preflight check, if any, by which its Nodes may join only a control plane of the same minor version. */
  sameMinorCheck?: string;
  /** The command that renews certificates by hand, and the field under `spec.rollout.before` that automates it. */
  certificates?: { renewCommand: string; renewalField?: string };
  /** Whether the object is in a state that the provider does not retry. */
  hasFinalError?: (object: KubeObject) => boolean;
  /** Its source shows that it tries again after every error that is not final, or after those with such a reason. */
  retries?: true | RegExp;
  /** Whether a condition or an error field that reads like an error only tells of a normal wait. */
  isWait?: (condition: Condition) => boolean;
  /** Kinds whose errors it keeps up to date on a running server too, so that they are never stale. */
  refreshesErrorsOf?: readonly string[];
  /**
   * The paths at which it reports an error outside its conditions. Default: `status.errorMessage`.
   * A `failureMessage` that is listed here is an ordinary error, and no terminal failure.
   */
  errorFields?: readonly string[];
  /** Kinds whose failure fields stay until someone clears them, and stop all reconciling until then. */
  neverClearsFailureOf?: readonly string[];

  /** Kinds whose failure fields stay until a whole pass succeeds, while later errors reach only the log. */
  clearsFailureLateOf?: readonly string[];
  /** Where the status of an unfinished object shows that work has stopped in a step that takes only moments. */
  stalledStep?: (object: KubeObject) => { detail: string; advice: string } | undefined;
  /** By the end of its path: the kind that a reference means where neither it nor its key says so. It may be a bare name. */
  referenceKinds?: Record<string, GroupKind>;
  /** Resolves a reference whose kind depends on its other fields. `from` is the object that holds it. */
  readReference?: (path: string, value: unknown, from: ObjectRef) => ObjectRef | undefined;
  /** Whether it may never follow the reference at this path, so that its target need not exist. */
  isOptionalReference?: (path: string, object: KubeObject) => boolean;
  /** By kind: the annotation that names the host it runs on, as `namespace/name`, and that host's kind. */
  hostAnnotations?: Record<string, { annotation: string; host: GroupKind }>;
  /** Set if its servers are not created, but taken from a stock of hosts in the Machine's namespace. */
  hosts?: { kind: GroupKind; isFreeFor: (template: KubeObject, host: KubeObject, group: ObjectRef) => boolean };
  /** For its own address pools, which report no count. Undefined if their objects do not tell. */
  freeAddressesIn?: (pool: KubeObject) => number | undefined;
  /** Control plane kinds that go through each minor version by themselves, so that a spec may skip some. */
  stepsThroughMinors?: readonly string[];
  /** The suffix without which its control plane refuses a version. */
  versionSuffix?: { pattern: RegExp; example: string };
  /** The deletion hooks that its control plane sets on every member and removes itself, beside `membership`'s. */
  ownHooks?: readonly string[];
  /** The kinds outside Cluster API's groups of which this object may own some. They are watched too. */
  ownedKinds?: (object: KubeObject) => readonly GroupKind[];
  /** Whether the cloud sets the size of this machine pool, without writing it back to `spec.replicas`. */
  isAutoscaled?: (pool: KubeObject) => boolean;
  /** By kind: the kind of the child object that the provider creates for it, though no reference names it. */
  createsBelow?: Record<string, GroupKind>;
  /** If a move's deletion of the object would delete a cloud resource too: the change that prevents that. */
  detachStep?: (object: KubeObject) => { description: string; patch: Fields } | undefined;
  /** Replaces a rule's general advice. `joinLog` is the bootstrap provider's: where a server logs its start. */
  advice?: Partial<Record<"conflict" | "serverStalled" | "infrastructureStalled" | "joinLog", string>>;
  /** Multiplies the time that a server is given to come up, and then to join as a Node. */
  slowness?: { provisioning: number; nodeJoin: number };
}

/** Whether a False condition in `status.conditions` matches. */
export const hasFalseCondition = (object: KubeObject, matches: (condition: Condition) => boolean): boolean =>
  readConditions(object, "status.conditions", "v1beta1").filter(isFalse).some(matches);
