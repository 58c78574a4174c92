// Cluster API's MachineSet preflight checks. While one fails, a MachineSet deletes Machines but creates none.
import { coerce, gte, parse } from "semver";
import { coreVersionIn, installationsIn, isCoreProvider } from "@/lib/capi/management/installations";
import type { Cluster } from "@/lib/capi/model/cluster";
import { perResource } from "@/lib/capi/model/resource";
import type { ControlPlane } from "@/lib/capi/model/control-plane";
import type { MachineGroup } from "@/lib/capi/model/machine-group";
import { ANNOTATION } from "@/lib/capi/names";
import { providerOf } from "@/lib/capi/providers";
import { valueAt } from "@/lib/kube/fields";
import { readRef, type ObjectRef } from "@/lib/kube/identity";
import { annotationOf } from "@/lib/kube/object";

/** How many minor versions a kubelet may be behind its API server. */
export const KUBELET_SKEW = 3;

/** Upstream counts a pre-release and a new build tag too, as from +vendor1 to +vendor2. */
function isUpgrade(from: string, to = ""): boolean {
  const [running, wanted] = [from, to].map((version) => parse(version) ?? coerce(version));
  if (!wanted) return false;
  const order = running ? wanted.compare(running) : 1;
  return order === 0 ? wanted.build.length > 0 && wanted.build.join() !== running?.build.join() : order > 0;
}

function whyUnstable({ topologyVersion, object }: Cluster, { version, runningVersion }: ControlPlane): string | false {
  const nextVersion = annotationOf(object, ANNOTATION.upgradeStep) || topologyVersion;
  if (topologyVersion !== undefined && ![topologyVersion, nextVersion].includes(version))
    return `the control plane is about to be upgraded to ${nextVersion}`;
  if (runningVersion === undefined) return "the control plane reports no running version";
  return isUpgrade(runningVersion, version) && `the control plane is being upgraded to ${version}`;
}

function skippedChecks({ reader }: Cluster, group: MachineGroup, bootstrap: ObjectRef | undefined): string[] {
  const holders = [group.object, bootstrap && reader.get(bootstrap)];
  const names = holders.map((holder) => holder && annotationOf(holder, ANNOTATION.skipPreflightChecks)).find(Boolean);
  return names?.split(",").map((name) => name.trim()) ?? [];
}

/** A feature gate turns the checks on. It is off by default before Cluster API v1.9. */
const runsPreflightChecks = perResource(({ reader, workerGroups }: Cluster): boolean => {
  const [core] = installationsIn(reader).find(isCoreProvider)?.controllers ?? [];
  const gate = /MachineSetPreflightChecks=(true|false)/i.exec(core?.featureGates ?? "")?.[1];
  if (gate) return gate.toLowerCase() === "true";
  const conditions = workerGroups.flatMap(({ subtree }) => subtree).flatMap((it) => it.conditions);
  if (conditions.some(({ reason }) => reason === "PreflightCheckFailed")) return true;
  const version = coerce(coreVersionIn(reader));
  // The v1beta2 conditions came with v1.9 too.
  return version ? gte(version, "1.9.0") : conditions.some(({ family }) => family === "v1beta2");
});

/** Why a MachineSet, or the one that a MachineDeployment would make, cannot create a Machine. */
export function failedPreflightChecks(cluster: Cluster, group: MachineGroup): string[] {
  const controlPlane = cluster.controlPlane?.target;
  if (controlPlane?.version === undefined) return [];
  const bootstrap = readRef(valueAt(group.object, "spec.template.spec.bootstrap.configRef"), group.namespace);
  const [workers, members] = [coerce(group.version), coerce(controlPlane.version)];
  const behind = workers && members ? members.minor - workers.minor : 0;
  const skew = `${group.kind} ${group.name} has ${group.version} and the control plane ${controlPlane.version}`;
  const sameMinorCheck = bootstrap && providerOf(bootstrap).sameMinorCheck;
  const checks = {
    ControlPlaneIsStable: whyUnstable(cluster, controlPlane),
    KubernetesVersionSkew: (behind < 0 || behind > KUBELET_SKEW) && skew,
    ...(sameMinorCheck && { [sameMinorCheck]: behind !== 0 && skew }),
    ControlPlaneVersionSkew:
      cluster.topologyVersion && (group.version ?? controlPlane.version) !== controlPlane.version && skew,
  };
  const skipped = skippedChecks(cluster, group, bootstrap);
  const failed = Object.entries(checks).flatMap(([name, why]) => (why && !skipped.includes(name) ? [why] : []));
  return failed.length === 0 || skipped.includes("All") || !runsPreflightChecks(cluster) ? [] : [...new Set(failed)];
}
