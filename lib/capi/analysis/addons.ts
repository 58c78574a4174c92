import { hasReason, isFalse, timesOf, type Condition } from "@/lib/kube/conditions";
import { fieldsAt, flagAt, listAt, textAt } from "@/lib/kube/fields";
import { readRef, sameKind, type ObjectRef } from "@/lib/kube/identity";
import type { KubeObject } from "@/lib/kube/object";
import { matchesSelector } from "@/lib/kube/selector";
import { earliest, latest } from "@/lib/kube/time";
import type { CacheReader } from "../cache/cache-reader";
import type { Cluster } from "../model/cluster";
import { Resource } from "../model/resource";
import { HELM_CHART, RESOURCE_SET, RESOURCE_SET_BINDING } from "../names";
import { errorsOn } from "./status-errors";

export interface FailedAddon {
  addon: Resource;
  errors: Condition[];
  /** A ClusterResourceSet's ConfigMaps and Secrets that this cluster has not got. */
  unapplied: Unapplied[];
  since?: number;
}

interface Unapplied {
  source: ObjectRef;
  /** The controller passes over one that it cannot find, and still reports success. */
  wasSkipped: boolean;
}

const NETWORK_PLUGIN = /calico|tigera|cilium|flannel|antrea|canal|weave|kindnet|kube-?ovn|kube-router|cni|network/i;
const CLOUD_CONTROLLER = /cloud-?(controller|provider)|(^|[^a-z])(h?ccm|occm|cpi)([^a-z]|$)/i;

/** What the Nodes need the add-on for, as far as its names tell. Nothing in the API says what an add-on does. */
export function purposeOf({ name, object }: Resource): "network" | "cloud" | undefined {
  const sources = listAt(object, "spec.resources").map((source) => textAt(source, "name"));
  const names = [name, textAt(object, "spec.chartName"), ...sources].join(" ");
  return CLOUD_CONTROLLER.test(names) ? "cloud" : NETWORK_PLUGIN.test(names) ? "network" : undefined;
}

/** A ClusterResourceSet with an empty selector selects nothing, and a HelmChartProxy every cluster. */
export function selects(addon: Resource, { metadata }: KubeObject): boolean {
  const selector = fieldsAt(addon.object, "spec.clusterSelector") ?? {};
  if (Object.keys(selector).length === 0 && sameKind(addon, RESOURCE_SET)) return false;
  return addon.namespace === metadata.namespace && matchesSelector(selector, metadata.labels);
}

function unappliedOf(set: Resource, binding: unknown): Unapplied[] {
  const bound = listAt(binding, "resources");
  return listAt(set.object, "spec.resources").flatMap((listed) => {
    const source = readRef(listed, set.namespace);
    const entry = bound.find((it) => textAt(it, "kind") === source?.kind && textAt(it, "name") === source?.name);
    return source && !flagAt(entry, "applied") ? [{ source, wasSkipped: !entry }] : [];
  });
}

/** A set's own condition is shared by all its clusters, so only the binding tells whether this one has everything. */
function failedSetsOf(cluster: Cluster, { object, createdAt }: Resource): FailedAddon[] {
  return listAt(object, "spec.bindings").flatMap((binding) => {
    const name = textAt(binding, "clusterResourceSetName") ?? "";
    const found = cluster.reader.get({ ...RESOURCE_SET, namespace: cluster.namespace, name });
    const addon = found && new Resource(found);
    // A binding keeps its entry when the cluster no longer matches.
    if (!addon || addon.isDeleting || !selects(addon, cluster.object)) return [];
    const unapplied = unappliedOf(addon, binding);
    const since = latest([createdAt, addon.createdAt]);
    return unapplied.length > 0 ? [{ addon, errors: errorsOn(addon), unapplied, since }] : [];
  });
}

function failedRelease(addon: Resource): FailedAddon[] {
  const errors = addon.isDeleting ? [] : errorsOn(addon);
  return errors.length > 0 ? [{ addon, errors, unapplied: [], since: earliest(timesOf(errors)) }] : [];
}

export const failedAddonsOf = (cluster: Cluster): FailedAddon[] =>
  cluster.addons.flatMap((addon) =>
    sameKind(addon, RESOURCE_SET_BINDING) ? failedSetsOf(cluster, addon) : failedRelease(addon),
  );

/** These errors come before the controller writes anything for a cluster, so only the set or the chart shows them. */
const BEFORE_ANY_CLUSTER = hasReason("WrongSecretType", "ValueParsingFailed", "HelmReleaseProxyCreationFailed");

export function unusableAddonsIn(reader: CacheReader): FailedAddon[] {
  return [RESOURCE_SET, HELM_CHART]
    .flatMap((kind) => reader.ofKind(kind))
    .flatMap((object) => {
      const addon = new Resource(object);
      const errors = addon.isDeleting ? [] : addon.conditions.filter((it) => isFalse(it) && BEFORE_ANY_CLUSTER(it));
      return errors.length > 0 ? [{ addon, errors, unapplied: [], since: earliest(timesOf(errors)) }] : [];
    });
}
