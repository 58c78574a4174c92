// clusterctl's preflight checks on the source, and some that it does not make. One failure stops the whole namespace.
import { lt, parse } from "semver";
import type { MoveCheck } from "@/lib/api/moves";
import { listNames } from "@/lib/api/words";
import { unlistedKindsOf } from "@/lib/capi/analysis/cluster-kinds";
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import { installationsIn } from "@/lib/capi/management/installations";
import type { Cluster } from "@/lib/capi/model/cluster";
import { Machine } from "@/lib/capi/model/machine";
import { Resource } from "@/lib/capi/model/resource";
import { ANNOTATION, CLUSTER, CLUSTER_CLASS, MACHINE } from "@/lib/capi/names";
import { providerOf } from "@/lib/capi/providers";
import { isTrue } from "@/lib/kube/conditions";
import { flagAt } from "@/lib/kube/fields";
import { isKind, nameOf, refTo } from "@/lib/kube/identity";
import { CONFIG_MAP, CRD, SECRET } from "@/lib/kube/kinds";
import { hasAnnotation } from "@/lib/kube/object";
import { check, runningCheck, unless } from "./check";
import { faultsOf } from "./completeness";
import type { MovePlan } from "./left-behind";
import { isLeftoverOf } from "./leftovers";
import { clustersIn } from "./lone-side";
import { namesakesOf } from "./twins";

const isProvisioned = (cluster: Cluster): boolean =>
  cluster.hasInfrastructure &&
  cluster.conditionsOf("ControlPlaneInitialized").some(isTrue) &&
  (cluster.isModern ||
    !cluster.object.spec?.controlPlaneRef ||
    flagAt(cluster.object, "status.controlPlaneReady") === true);

function pauseCheck(reader: CacheReader, paused: string[]): MoveCheck {
  const installed = installationsIn(reader).find(({ inventory }) => inventory?.type === "CoreProvider");
  const core = parse(installed?.inventory?.version);
  const isAccepted = core ? lt(core, "1.12.0") : reader.syncStatusOf(CLUSTER)?.version === "v1beta1";
  const [detail, result] = isAccepted
    ? (["clusterctl before v1.12 moves these, and resumes them at the end", "warning"] as const)
    : (["clusterctl refuses what is paused", "failed"] as const);
  return check("not-paused", "Nothing is paused", paused, detail, result);
}

function readableCheck({ scope: { reader, namespace }, unseen }: MovePlan): MoveCheck {
  if (reader.syncStatus.state !== "connected")
    return {
      id: "readable",
      result: "failed",
      detail: "The source cannot be read, so the other checks are out of date",
    };
  const unreadable = reader.syncStatus.kinds
    .filter((kind) => !kind.optional && kind.state !== "listed" && (kind.namespace ?? namespace) === namespace)
    .map(({ kind }) => kind);
  if (unreadable.length > 0) return check("readable", "", unreadable, "These kinds cannot be listed");
  // A dump of a namespace that has no ConfigMap is not worth a remark, unless an object refers to one.
  const optional = [SECRET, ...(reader.syncStatusOf(CONFIG_MAP, namespace) ? [CONFIG_MAP] : [])];
  const needed = [{ ...CRD, namespace: "" }, ...optional.map((kind) => ({ ...kind, namespace })), ...unseen];
  const reasons = needed
    .filter((kind) => reader.visibility(kind, kind.namespace) !== "listed")
    .map((kind) => reader.whyUnlisted(kind, kind.namespace));
  return unless(
    reasons.length > 0 && `More may be left behind, because ${listNames([...new Set(reasons)])}`,
    check("readable", "Every kind can be listed", [], ""),
  );
}

/** clusterctl deletes what it has moved from the source, and some controllers take that for a real deletion. */
function cloudResourceChecks({ moved }: MovePlan): MoveCheck[] {
  const steps = moved.flatMap((object) => {
    const step = object.metadata.namespace && providerOf(refTo(object)).detachStep?.(object);
    return step ? { name: `${object.kind} ${object.metadata.name}`, description: step.description } : [];
  });
  if (steps.length === 0) return [];
  const repair = listNames([...new Set(steps.map(({ description }) => description))]);
  const names = steps.map(({ name }) => name);
  return [check("cloud-resources", "", names, `The move may delete these in the cloud too, so first ${repair} on`)];
}

/** What an earlier move left of a cluster keeps its old status, so it passes all of clusterctl's checks. */
function wholeCheck(clusters: Cluster[]): MoveCheck {
  const unlisted = new Set(clusters.flatMap(unlistedKindsOf).map(({ kind }) => kind));
  return unless(
    unlisted.size > 0 && `A cluster may lack parts: no ${listNames([...unlisted])} is visible`,
    check("clusters-whole", "Every cluster is whole", clusters.flatMap(faultsOf), "A cluster is not whole"),
  );
}

/** The other management cluster is not named, because the caller may not be allowed to see it. */
function leftoverChecks(clusters: Cluster[]): MoveCheck[] {
  const leftovers = clusters
    .filter((cluster) => namesakesOf(cluster).twins.some((twin) => isLeftoverOf(cluster, twin)))
    .map(nameOf);
  return leftovers.length > 0
    ? [check("no-leftovers", "", leftovers, "Only a paused copy of a cluster that has since run elsewhere")]
    : [];
}

export function sourceChecks(plan: MovePlan): MoveCheck[] {
  const { reader, namespace, objects } = plan.scope;
  const local = [...objects.values()].filter(({ metadata }) => metadata.namespace === namespace);
  const clusters = clustersIn(reader, namespace);
  const machines = local.filter((object) => isKind(object, MACHINE)).map((object) => new Machine(object));
  const classes = local.filter((object) => isKind(object, CLUSTER_CLASS)).map((object) => new Resource(object));
  const namesOf = (resources: Resource[]) => resources.map(nameOf);
  const moved = plan.moved.map((object) => new Resource(object));
  const blocking = moved.filter(({ object }) => hasAnnotation(object, ANNOTATION.blockMove));
  const isCluster = ({ object }: Resource) => Number(isKind(object, CLUSTER));
  const deleting = moved.filter(({ isDeleting }) => isDeleting).sort((a, b) => isCluster(b) - isCluster(a));
  return [
    readableCheck(plan),
    runningCheck("source-providers-running", "source", reader),
    wholeCheck(clusters),
    ...leftoverChecks(clusters),
    ...cloudResourceChecks(plan),
    check(
      "not-deleting",
      "Nothing is being deleted",
      namesOf(deleting),
      "The move would create afresh what is being deleted, so wait for the deletion of",
    ),
    check(
      "clusters-provisioned",
      "Every Cluster is provisioned",
      namesOf(clusters.filter((cluster) => !isProvisioned(cluster))),
      "Not provisioned yet",
    ),
    check(
      "machines-joined",
      "Every Machine has joined its cluster",
      namesOf(machines.filter(({ nodeName }) => !nodeName)),
      "Without a Node",
    ),
    pauseCheck(reader, namesOf([...clusters, ...classes].filter(({ isPaused }) => isPaused))),
    check(
      "not-blocked",
      "No provider blocks the move",
      namesOf(blocking),
      "clusterctl will wait for the block-move annotation to go from",
      "warning",
    ),
  ];
}
