import { referencesOf } from "@/lib/capi/model/references";
import { PROVIDER } from "@/lib/capi/names";
import { sameKind } from "@/lib/kube/identity";
import { DEPLOYMENT, EVENT, SECRET } from "@/lib/kube/kinds";
import type { KubeObject } from "@/lib/kube/object";
import type { Subscription } from "../catalog/plan";

/** Cuts a plan down to one namespace, the providers, and the kinds that the objects read so far refer to elsewhere. */
export function narrowTo(
  namespace: string,
  plan: readonly Subscription[],
  objects: readonly KubeObject[],
  providerNamespaces: readonly string[],
): Subscription[] {
  const elsewhere = objects
    .flatMap(referencesOf)
    .map(({ target }) => target)
    .filter((target) => target.namespace !== "" && target.namespace !== namespace);

  return plan.flatMap((subscription) => {
    const { kind, namespace: limit } = subscription;
    if (!kind.namespaced || sameKind(kind, DEPLOYMENT) || sameKind(kind, PROVIDER)) return [subscription];
    if (limit !== undefined && providerNamespaces.includes(limit)) return [subscription];
    const wanted = new Set([
      namespace,
      ...elsewhere.filter((target) => sameKind(target, kind)).map((target) => target.namespace),
      // An identity's Secret lies beside its provider.
      ...(sameKind(kind, EVENT) || sameKind(kind, SECRET) ? providerNamespaces : []),
    ]);
    return [...wanted].filter((one) => (limit ?? one) === one).map((one) => ({ ...subscription, namespace: one }));
  });
}
