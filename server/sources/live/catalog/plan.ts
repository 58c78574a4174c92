import { NORMAL_EVENT_REASONS } from "@/lib/capi/cache/watched";
import { isCapiGroup } from "@/lib/capi/names";
import {
  CONFIG_MAP,
  CRD,
  DEPLOYMENT,
  ENDPOINT_SLICE,
  EVENT,
  LEASE,
  MUTATING_WEBHOOKS,
  POD,
  RESOURCE_QUOTA,
  SECRET,
  SERVICE,
  VALIDATING_WEBHOOKS,
  type ApiKind,
} from "@/lib/kube/kinds";
import type { CustomKind } from "./catalog";

/** One kind to watch, in one namespace or in all. */
export interface Subscription {
  kind: ApiKind;
  namespace?: string;
  optional: boolean;
  revision?: string;
  /** A selector cannot say "or", so each one is a watch of its own. */
  fieldSelectors?: readonly string[];
}

/** Optional, because discovery can stand in. */
export const CRDS: Subscription = { kind: CRD, optional: true };

const EVENT_SELECTORS = ["type=Warning", ...NORMAL_EVENT_REASONS.map((reason) => `type=Normal,reason=${reason}`)];
const EVERYWHERE = [SECRET, CONFIG_MAP, RESOURCE_QUOTA, DEPLOYMENT, VALIDATING_WEBHOOKS, MUTATING_WEBHOOKS];
const BESIDE_PROVIDERS = [POD, SERVICE, ENDPOINT_SLICE, LEASE];

/** Everything to watch. `namespaces` limits it, for someone without cluster-wide rights. */
export function planSubscriptions(
  customKinds: readonly CustomKind[],
  providerNamespaces: readonly string[],
  namespaces: readonly string[] | undefined,
): Subscription[] {
  // A context without Cluster API is likely some workload cluster, whose Secrets and Events are not our business.
  if (!customKinds.some(({ kind }) => isCapiGroup(kind.group))) return [CRDS];

  const limit = (subscription: Subscription): Subscription[] => {
    if (!namespaces) return [subscription];
    if (!subscription.kind.namespaced) return [{ ...subscription, optional: true }];
    return namespaces.map((namespace) => ({ ...subscription, namespace }));
  };
  return [
    CRDS,
    ...customKinds.flatMap(({ kind, revision }) => limit({ kind, revision, optional: !isCapiGroup(kind.group) })),
    ...limit({ kind: EVENT, optional: true, fieldSelectors: EVENT_SELECTORS }),
    ...EVERYWHERE.flatMap((kind) => limit({ kind, optional: true })),
    ...providerNamespaces
      .filter((namespace) => namespaces?.includes(namespace) ?? true)
      .flatMap((namespace) => BESIDE_PROVIDERS.map((kind) => ({ kind, namespace, optional: true }))),
  ];
}
