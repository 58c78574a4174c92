// clusterctl's preflight checks on the source. One failure stops the whole namespace.
import { lt, parse } from "semver";
import type { MoveCheck } from "@/lib/api/moves";
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import { installationsIn } from "@/lib/capi/management/installations";
import { outagesIn } from "@/lib/capi/management/outages";
import { Cluster } from "@/lib/capi/model/cluster";
import { Machine } from "@/lib/capi/model/machine";
import { Resource } from "@/lib/capi/model/resource";
import { ANNOTATION, CLUSTER, CLUSTER_CLASS, MACHINE } from "@/lib/capi/names";
import { isTrue } from "@/lib/kube/conditions";
import { flagAt } from "@/lib/kube/fields";
import { isKind, type GroupKind } from "@/lib/kube/identity";
import { CONFIG_MAP, CRD, SECRET } from "@/lib/kube/kinds";
import { hasAnnotation } from "@/lib/kube/object";
import { check, notChecked } from "./check";
import type { MovePlan } from "./left-behind";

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

function readableCheck({ scope: { reader, namespace } }: MovePlan): MoveCheck {
  const unreadable = reader.syncStatus.kinds
    .filter((kind) => !kind.optional && kind.state !== "listed" && (kind.namespace ?? namespace) === namespace)
    .map(({ kind }) => kind);
  if (unreadable.length > 0) return check("readable", "", unreadable, "These kinds cannot be listed");
  const isListed = (kind: GroupKind) => reader.visibility(kind, kind === CRD ? "" : namespace) === "listed";
  // A dump of a namespace that has no ConfigMap is not worth a remark.
  const needed = [CRD, SECRET, ...(reader.syncStatusOf(CONFIG_MAP, namespace) ? [CONFIG_MAP] : [])];
  const unseen = needed.filter((kind) => !isListed(kind)).map(({ plural }) => plural);
  return unseen.length > 0
    ? notChecked("readable", `Refloat cannot list ${unseen.join(" or ")}, so what is left behind may be more`)
    : check("readable", "Every kind can be listed", [], "");
}

export function sourceChecks(plan: MovePlan): MoveCheck[] {
  const { reader, namespace, objects } = plan.scope;
  const local = [...objects.values()].filter(({ metadata }) => metadata.namespace === namespace);
  const clusters = local.filter((object) => isKind(object, CLUSTER)).map((object) => new Cluster(object, reader));
  const machines = local.filter((object) => isKind(object, MACHINE)).map((object) => new Machine(object));
  const classes = local.filter((object) => isKind(object, CLUSTER_CLASS)).map((object) => new Resource(object));
  const namesOf = (resources: Resource[]) => resources.map(({ kind, name }) => `${kind} ${name}`);
  const blocking = plan.moved
    .filter((object) => hasAnnotation(object, ANNOTATION.blockMove))
    .map((object) => new Resource(object));
  const down = outagesIn(reader).map(({ object }) => object.name);
  return [
    readableCheck(plan),
    // clusterctl does not check this, but with a provider down the other checks would pass on an outdated status.
    ...(down.length > 0 ? [check("source-providers-running", "", down, "Down on the source")] : []),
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
