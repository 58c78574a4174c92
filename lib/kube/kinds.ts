import { flagAt, listAt, textAt } from "./fields";
import type { GroupKind } from "./identity";
import type { KubeObject } from "./object";

/** A kind, with what it takes to address it. */
export interface ApiKind extends GroupKind {
  version: string;
  plural: string;
  namespaced: boolean;
}

const builtIn = (group: string, kind: string, namespaced = true): ApiKind => ({
  group,
  kind,
  version: "v1",
  plural: `${kind.toLowerCase()}s`,
  namespaced,
});

export const CRD = builtIn("apiextensions.k8s.io", "CustomResourceDefinition", false);
export const SECRET = builtIn("", "Secret");
export const CONFIG_MAP = builtIn("", "ConfigMap");
export const EVENT = builtIn("", "Event");
export const RESOURCE_QUOTA = builtIn("", "ResourceQuota");
export const POD = builtIn("", "Pod");
export const SERVICE = builtIn("", "Service");
export const DEPLOYMENT = builtIn("apps", "Deployment");
export const ENDPOINT_SLICE = builtIn("discovery.k8s.io", "EndpointSlice");
export const LEASE = builtIn("coordination.k8s.io", "Lease");
export const VALIDATING_WEBHOOKS = builtIn("admissionregistration.k8s.io", "ValidatingWebhookConfiguration", false);
export const MUTATING_WEBHOOKS = builtIn("admissionregistration.k8s.io", "MutatingWebhookConfiguration", false);

export const BUILT_IN_KINDS: readonly ApiKind[] = [
  CRD,
  SECRET,
  CONFIG_MAP,
  EVENT,
  RESOURCE_QUOTA,
  POD,
  SERVICE,
  DEPLOYMENT,
  ENDPOINT_SLICE,
  LEASE,
  VALIDATING_WEBHOOKS,
  MUTATING_WEBHOOKS,
];

/** The kind that a CRD defines, at its storage version if that is served: reading it needs no conversion webhook. */
export function kindDefinedBy(crd: KubeObject): ApiKind | undefined {
  const served = listAt(crd, "spec.versions").filter((version) => flagAt(version, "served"));
  const version = textAt(served.find((candidate) => flagAt(candidate, "storage")) ?? served.at(-1), "name");
  const group = textAt(crd, "spec.group");
  const kind = textAt(crd, "spec.names.kind");
  const plural = textAt(crd, "spec.names.plural");
  if (!group || !kind || !plural || !version) return undefined;
  return { group, kind, version, plural, namespaced: textAt(crd, "spec.scope") !== "Cluster" };
}
