// clusterctl compares only the two inventories. The other checks here are ones that it does not make.
import { lt, parse } from "semver";
import type { MoveCheck } from "@/lib/api/moves";
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import { outagesIn } from "@/lib/capi/management/outages";
import { CLUSTER, PROVIDER } from "@/lib/capi/names";
import { flagAt, listAt, textAt } from "@/lib/kube/fields";
import { refTo, versionOf } from "@/lib/kube/identity";
import { CRD, DEPLOYMENT } from "@/lib/kube/kinds";
import type { KubeObject } from "@/lib/kube/object";
import { check, notChecked } from "./check";
import type { MovePlan } from "./left-behind";

function providerCheck(source: CacheReader, target: CacheReader): MoveCheck {
  const [ours, theirs] = [source.ofKind(PROVIDER), target.ofKind(PROVIDER)];
  if (ours.length === 0 || !target.syncStatusOf(PROVIDER))
    return notChecked("providers", "clusterctl's inventory of providers is not visible on both sides");
  const lacking = ours.flatMap((provider) => {
    const match = theirs.find((other) =>
      ["providerName", "type"].every((field) => textAt(other, field) === textAt(provider, field)),
    );
    const [wanted, found] = [provider, match].map((entry) => parse(textAt(entry, "version")));
    if (!match) return [`${provider.metadata.name} is not installed`];
    return !wanted || !found || lt(found, wanted)
      ? [`${provider.metadata.name} is ${textAt(match, "version")}, not ${textAt(provider, "version")} or later`]
      : [];
  });
  return check("providers", "The target has every provider, at the same or a later version", lacking, "On the target");
}

function crdCheck({ scope, moved }: MovePlan, target: CacheReader): MoveCheck {
  if (target.visibility(CRD, "") !== "listed") return notChecked("crds", "The target's CRDs are not visible");
  const lacks = (object: KubeObject) => {
    const crd = scope.crdOf(refTo(object));
    const version = versionOf(object.apiVersion);
    const versions = crd && listAt(target.get(refTo(crd)), "spec.versions");
    return versions && !versions.some((entry) => textAt(entry, "name") === version && flagAt(entry, "served"))
      ? [`${object.kind} ${version}`]
      : [];
  };
  const kinds = new Map(moved.map((object) => [`${object.apiVersion} ${object.kind}`, object]));
  return check(
    "crds",
    "The target serves every kind that would move",
    [...kinds.values()].flatMap(lacks),
    "The move would fail halfway, because the target does not serve",
  );
}

export function targetChecks(plan: MovePlan, target: CacheReader): MoveCheck[] {
  const { reader: source } = plan.scope;
  const { state, problem } = target.syncStatus;
  if (state !== "connected") {
    const detail = `${target.managementCluster} cannot be read: ${problem?.message ?? "it is still loading"}`;
    return [{ id: "target-readable", result: "failed", detail }];
  }
  const [ours, theirs] = [source, target].map((reader) => reader.syncStatusOf(CLUSTER)?.version ?? "no version");
  // An existing cluster-scoped object is left alone.
  const overwritten = plan.moved
    .filter((object) => object.metadata.namespace && target.get(refTo(object)))
    .map(({ kind, metadata }) => `${kind} ${metadata.name}`);
  const down = outagesIn(target).map(({ object }) => object.name);
  const takesOver = overwritten.some((name) => name.startsWith(`${CLUSTER.kind} `));
  return [
    check(
      "contract",
      `Both sides store Clusters as ${ours}`,
      ours === theirs ? [] : [`${ours} and ${theirs}`],
      "One clusterctl cannot serve both storage versions",
    ),
    providerCheck(source, target),
    target.syncStatusOf(DEPLOYMENT)
      ? check("providers-running", "The target's providers are running", down, "Down on the target")
      : notChecked("providers-running", "The target's Deployments are not visible"),
    crdCheck(plan, target),
    check(
      "nothing-overwritten",
      "Nothing on the target would be overwritten",
      overwritten,
      "The move would overwrite",
      takesOver ? "failed" : "warning",
    ),
  ];
}
