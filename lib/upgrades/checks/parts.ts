// Whether the cluster's parts are there and sound.
import { connectionOf } from "@/lib/capi/analysis/connection";
import { healthOf } from "@/lib/capi/analysis/health";
import type { Cluster } from "@/lib/capi/model/cluster";
import type { ControlPlane } from "@/lib/capi/model/control-plane";
import { describeLimit } from "@/lib/capi/model/health-checks";
import type { Machine } from "@/lib/capi/model/machine";
import { MachinePool } from "@/lib/capi/model/machine-group";
import { needsOf } from "@/lib/capi/model/needs";
import { groupsOf, topologyWaitsOf } from "@/lib/capi/model/rollout";
import { providerOf } from "@/lib/capi/providers";
import { describeCondition, hasReason, isNotTrue, type Condition } from "@/lib/kube/conditions";
import { numberAt } from "@/lib/kube/fields";
import { nameOf } from "@/lib/kube/identity";
import { days, timestamp } from "@/lib/kube/time";
import { isTopologyError } from "@/lib/rules/topology-blocked";
import { failure, unchecked, warning, type Obstacle } from "./check";

/** Follows the references of the Cluster, its infrastructure and its groups. Old Machines' own do not matter. */
export function references(cluster: Cluster): Obstacle[] {
  const own = new Set(cluster.resources.map(({ key }) => key));
  const groups = groupsOf(cluster);
  const poolParts = groups.flatMap((group) =>
    group instanceof MachinePool ? group.links.flatMap(({ target }) => target ?? []) : [],
  );
  const users = [cluster, cluster.infrastructure?.target ?? [], groups, poolParts].flat();
  // Every template of its class must exist. What one of those needs matters only through a group's copy of it.
  const isBeyondClass = (key: string) => key !== cluster.clusterClass?.target?.key;
  return users
    .flatMap((user) => needsOf(cluster.reader, user.object, user === cluster ? isBeyondClass : (key) => own.has(key)))
    .flatMap(({ ref, from, state }) => {
      // The sentence is withheld by the scope of `ref`, so it names no object from a third namespace.
      const user = [cluster.namespace, ref.namespace].includes(from.namespace) ? nameOf(from) : "the cluster";
      if (state === "missing") return failure(`${nameOf(ref)} does not exist, and ${user} needs it`, ref);
      const isSeen = state === "found" && cluster.reader.visibility(ref, ref.namespace) !== "unreadable";
      return isSeen
        ? []
        : unchecked(
            `Whether ${nameOf(ref)} exists cannot be seen: ${cluster.reader.whyUnlisted(ref, ref.namespace)}`,
            ref,
          );
    });
}

/** The topology controller does nothing with a class whose variables are not reconciled at its present generation. */
export function clusterClass(cluster: Cluster): Obstacle[] | undefined {
  if (!cluster.clusterClass) return undefined;
  const { ref, state, target } = cluster.clusterClass;
  if (!target)
    return [
      state === "missing"
        ? failure(`${nameOf(ref)} does not exist`, ref)
        : unchecked(`${nameOf(ref)} cannot be seen: ${cluster.reader.whyUnlisted(ref, ref.namespace)}`, ref),
    ];
  const variables = target.conditionsOf("VariablesReady", "VariablesReconciled");
  const [error] = topologyWaitsOf(cluster).filter(isTopologyError);
  const [broken] = variables.filter(isNotTrue);
  return [
    broken ? failure(`${nameOf(ref)} is not reconciled: ${describeCondition(broken)}`, ref) : [],
    target.isBehindItsSpec || variables.length === 0
      ? failure(`The controller has not reconciled the present spec of ${nameOf(ref)}`, ref)
      : [],
    error ? failure(`The topology cannot be applied: ${describeCondition(error)}`) : [],
  ].flat();
}

const said = ([condition]: readonly Condition[]): string => (condition ? `: ${describeCondition(condition)}` : "");

function memberObstacles(controlPlane: ControlPlane, machine: Machine): Obstacle[] {
  const { state, conditions } = healthOf(machine);
  // The check for a rollout reports a member that is joining or leaving.
  if (state === "changing") return [];
  if (state === "unready") return [failure(`The member ${machine.name} is not healthy${said(conditions)}`)];
  return controlPlane.passesPreflight(machine)
    ? []
    : [failure(`The member ${machine.name} does not report its health`)];
}

/** In v1beta1, Ready is False throughout such a change. The check for a rollout reports that. */
const reportsChange = hasReason("RollingUpdateInProgress", "ScalingUp", "ScalingDown");

/** A control plane provider replaces no member while another fails its preflight check. */
export function controlPlaneHealth(cluster: Cluster): Obstacle[] | undefined {
  if (!cluster.controlPlane) return undefined;
  const controlPlane = cluster.controlPlane?.target;
  if (!controlPlane) return [unchecked("No control plane object is visible")];
  const { state, probe } = connectionOf(cluster);
  if (state === "down") return [failure(`The controllers cannot reach its API server${said(probe ? [probe] : [])}`)];
  const members = controlPlane.machines.flatMap((machine) => memberObstacles(controlPlane, machine));
  const whole = healthOf(controlPlane);
  if (members.length > 0 || whole.state !== "unready") return members;
  // Its own conditions sum up its members', so one that is joining or leaving turns them False.
  if (controlPlane.machines.some((machine) => healthOf(machine).state === "changing")) return [];
  const faults = whole.conditions.filter((condition) => !reportsChange(condition));
  const isOnlyChanging = faults.length === 0 && whole.conditions.length > 0;
  return isOnlyChanging ? [] : [failure(`${nameOf(controlPlane)} is not healthy${said(faults)}`)];
}

/** A limit that rounds down to zero on a healthy group is a setting, and no obstacle. */
export const healthChecks = (cluster: Cluster): Obstacle[] =>
  cluster.healthChecks.flatMap((check) => {
    const counted = (field: string) => numberAt(check.object, `status.${field}`) ?? 0;
    const unhealthy = counted("expectedMachines") - counted("currentHealthy");
    const isOver = check.conditionsOf("RemediationAllowed").some(hasReason("TooManyUnhealthy"));
    if (!isOver && !(unhealthy > 0 && counted("remediationsAllowed") === 0)) return [];
    const limit = describeLimit(check);
    return warning(
      `${nameOf(check)} is ${isOver ? "over" : "at"} its limit${limit ? ` (${limit})` : ""}, so it would not replace a new Machine that fails`,
    );
  });

/** When a cluster's certificates expire. Undefined where the provider never reports a date. A member that has only just joined has none yet. */
export function certificatesOf(cluster: Cluster): { expireAt?: number } | undefined {
  const controlPlane = cluster.controlPlane?.target;
  if (!controlPlane) return undefined;
  const expireAt = controlPlane.certificatesExpireAt;
  const shouldReport = controlPlane.machines.length > 0 && providerOf(controlPlane).certificates !== undefined;
  return expireAt !== undefined || shouldReport ? { expireAt } : undefined;
}

export function certificates(expireAt: number | undefined, now: number): Obstacle[] {
  if (expireAt === undefined)
    return [unchecked("The control plane's Machines do not report when their certificates expire")];
  if (expireAt <= now) return [failure(`The control plane's certificates expired at ${timestamp(expireAt)}`)];
  return expireAt <= now + days(7)
    ? [warning(`The control plane must be replaced before its certificates expire at ${timestamp(expireAt)}`)]
    : [];
}
