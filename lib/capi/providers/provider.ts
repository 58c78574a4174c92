import type { GroupKind, ObjectRef } from "@/lib/kube/identity";

/** How a control plane provider keeps its members healthy and takes one out. */
export interface Membership {
  /** Machine conditions that must be True on the other Machines before the provider removes one. */
  healthConditions: readonly string[];
  /** Those of `healthConditions` that are not reported when etcd runs elsewhere. */
  etcdConditions: readonly string[];
  /** The pre-terminate hook under which the provider removes a member. Without one, it does so before it deletes. */
  cleanupHook?: string;
  /** Whether an outdated Machine with unhealthy components goes before a merely outdated one. */
  removesUnhealthyFirst: boolean;
  /** The command with which an operator lists the members. */
  listMembers: string;
  /** The command with which an operator takes out a member that is left over. */
  removeMember: string;
}

/** What Refloat knows of one provider beyond the Cluster API contract. All of it is optional to diagnosis. */
export interface Provider {
  name: string;
  /** Matches the provider's kinds. */
  kinds: RegExp;
  /** Resolves a reference that does not spell out its kind. */
  readReference?: (path: string, value: unknown, namespace: string) => ObjectRef | undefined;
  membership?: Membership;
  /** Its servers take far longer to provision than a cloud's. */
  isBareMetal?: boolean;
  /** By kind: the kind that it creates below itself, though no reference names it. */
  createsBelow?: Record<string, GroupKind>;
  /** Kinds whose failure fields stay until someone clears them, and stop all reconciling until then. */
  neverClearsFailureOf?: readonly string[];
}
