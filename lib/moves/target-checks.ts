// clusterctl compares only the two inventories. The other checks here are ones that it does not make.
import { lt, parse } from "semver";
import type { MoveCheck } from "@/lib/api/moves";
import { listNames } from "@/lib/api/words";
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import { CLUSTER, PROVIDER } from "@/lib/capi/names";
import { flagAt, listAt, textAt } from "@/lib/kube/fields";
import { nameOf, refTo, sameKind, versionOf } from "@/lib/kube/identity";
import { CRD } from "@/lib/kube/kinds";
import type { KubeObject } from "@/lib/kube/object";
import { check, notChecked, runningCheck, unless } from "./check";
import type { MovePlan } from "./left-behind";

function providerCheck(source: CacheReader, target: CacheReader): MoveCheck {
  const [ours, theirs] = [source.ofKind(PROVIDER), target.ofKind(PROVIDER)];
  if (ours.length === 0 || target.syncStatusOf(PROVIDER)?.state !== "listed")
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
  if (target.visibility(CRD, "") !== "listed")
    return notChecked("crds", `The target's CRDs are not visible: ${target.whyUnlisted(CRD, "")}`);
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

function contractCheck(source: CacheReader, target: CacheReader): MoveCheck {
  const [ours, theirs] = [source, target].map((reader) => reader.syncStatusOf(CLUSTER)?.version);
  if (!ours || !theirs) return notChecked("contract", "The storage version of Clusters is not visible on both sides");
  return check(
    "contract",
    `Both sides store Clusters as ${ours}`,
    ours === theirs ? [] : [`${ours} and ${theirs}`],
    "One clusterctl cannot serve both storage versions",
  );
}

function overwriteCheck({ moved }: MovePlan, target: CacheReader): MoveCheck {
  // An existing cluster-scoped object is left alone.
  const refs = moved.map(refTo).filter(({ namespace }) => namespace !== "");
  const overwritten = refs.filter((ref) => target.get(ref));
  const unseen = new Set(
    refs
      .filter((ref) => target.visibility(ref, ref.namespace) !== "listed")
      .map((ref) => target.whyUnlisted(ref, ref.namespace)),
  );
  return unless(
    unseen.size > 0 && `The move may overwrite what cannot be seen on the target: ${listNames([...unseen].sort())}`,
    check(
      "nothing-overwritten",
      "Nothing on the target would be overwritten",
      overwritten.map(nameOf),
      "The move would overwrite",
      overwritten.some((ref) => sameKind(ref, CLUSTER)) ? "failed" : "warning",
    ),
  );
}

export function targetChecks(plan: MovePlan, target: CacheReader): MoveCheck[] {
  const { reader: source } = plan.scope;
  const { state, problem } = target.syncStatus;
  if (state !== "connected") {
    const detail = `${target.managementCluster} cannot be read: ${problem?.message ?? "it is still loading"}`;
    return [{ id: "target-readable", result: "failed", detail }];
  }
  return [
    contractCheck(source, target),
    providerCheck(source, target),
    runningCheck("providers-running", "target", target),
    crdCheck(plan, target),
    overwriteCheck(plan, target),
  ];
}
