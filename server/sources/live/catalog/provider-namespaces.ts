import { isCapiCrd } from "@/lib/capi/cache/watched";
import { isCapiGroup, LABEL, PROVIDER } from "@/lib/capi/names";
import { listAt, textAt, textsAt, valueAt } from "@/lib/kube/fields";
import { isKind } from "@/lib/kube/identity";
import { CRD, DEPLOYMENT, MUTATING_WEBHOOKS, VALIDATING_WEBHOOKS } from "@/lib/kube/kinds";
import { hasLabel, type KubeObject } from "@/lib/kube/object";

const guardsCapi = (webhook: unknown): boolean =>
  listAt(webhook, "rules").some((rule) => textsAt(rule, "apiGroups").some(isCapiGroup));

const serviceNamespace = (webhook: unknown): string[] => {
  const namespace = textAt(webhook, "clientConfig.service.namespace");
  return namespace ? [namespace] : [];
};

/** The namespaces in which this object shows that a provider runs. */
export function providerNamespacesOf(object: KubeObject): string[] {
  if (isKind(object, PROVIDER) || (isKind(object, DEPLOYMENT) && hasLabel(object, LABEL.provider))) {
    return object.metadata.namespace ? [object.metadata.namespace] : [];
  }
  if (isKind(object, CRD) && isCapiCrd(object)) return serviceNamespace(valueAt(object, "spec.conversion.webhook"));
  if (isKind(object, VALIDATING_WEBHOOKS) || isKind(object, MUTATING_WEBHOOKS)) {
    return listAt(object, "webhooks").filter(guardsCapi).flatMap(serviceNamespace);
  }
  return [];
}
