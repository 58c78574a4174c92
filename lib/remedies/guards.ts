// Guards that several remedies share. One that cannot be evaluated fails.
import type { Guard } from "@/lib/api/plans";
import { connectionOf } from "@/lib/capi/analysis/connection";
import { failedPreflightChecks } from "@/lib/capi/analysis/preflight";
import type { MachineGroup } from "@/lib/capi/model/machine-group";
import { needsOf } from "@/lib/capi/model/needs";
import type { Resource } from "@/lib/capi/model/resource";
import { replacementObstacles } from "@/lib/diagnosis/replacement-obstacles";
import { describeCondition } from "@/lib/kube/conditions";
import { nameOf } from "@/lib/kube/identity";
import { IF_UNREADABLE, namesakesOf } from "@/lib/moves/twins";
import { aboutAnother, guard, type Mention, type Situation, type Subject } from "./remedy";

const NO_CLUSTER = "It belongs to no cluster that Refloat can see";

export function inView({ cluster, diagnosis }: Situation): Guard {
  const summary = cluster && diagnosis.cluster(cluster)?.summary;
  const objection = summary
    ? summary.state === "unknown" && `The cluster's state is unknown. ${summary.reason}`
    : NO_CLUSTER;
  return guard("in-view", "All that the cluster is made of could be read", objection);
}

/** `others` are further objects whose controllers must act for the remedy to work. */
export function notPaused({ cluster, target }: Subject, ...others: (Resource | undefined)[]): Guard {
  const paused = [...new Set([cluster, target, ...others])].filter((resource) => resource?.isPaused);
  return guard(
    "not-paused",
    "The cluster is not paused",
    ...paused.map((resource) => resource && `${nameOf(resource)} is paused`),
  );
}

export function notDeleting({ target }: Subject): Guard {
  const deleting = target.ownerChain.filter(({ isDeleting }) => isDeleting);
  return guard(
    "not-deleting",
    `The ${target.kind} is not being deleted`,
    ...deleting.map((resource) => `${nameOf(resource)} is being deleted`),
  );
}

export function connected({ cluster }: Subject): Guard {
  const { state, probe } = cluster ? connectionOf(cluster) : { state: "unproven", probe: undefined };
  const objection = probe
    ? describeCondition(probe)
    : "No Node is counted as ready, so nothing shows that the controllers reach the cluster";
  return guard("connected", "The controllers reach the cluster's API server", state !== "up" && objection);
}

export const mayHoldCopy = (managementCluster: string): Mention =>
  aboutAnother(managementCluster, (where) => `${where} cannot be read, and might hold a copy. ${IF_UNREADABLE}`);

export function noActiveTwin({ cluster }: Subject): Guard {
  const active = cluster ? namesakesOf(cluster).twins.filter(({ isPausedWhole }) => !isPausedWhole) : [];
  return guard(
    "no-active-twin",
    "No management cluster that Refloat reads runs a copy of this cluster",
    ...active.map(({ managementCluster }) =>
      aboutAnother(managementCluster, (where) => `${where} has a copy of this cluster that is not paused`),
    ),
  );
}

/** A new Machine is cloned from the group's templates, and needs whatever those refer to. */
export function canMakeMachines({ reader }: Subject, group: Resource | undefined): Guard {
  const absent = group ? needsOf(reader, group.object).filter(({ state }) => state !== "found") : [];
  const objections = absent.map(({ ref, state }) =>
    state === "missing"
      ? `${nameOf(ref)} is missing`
      : ref.kind.endsWith("Template") && `${nameOf(ref)} cannot be read`,
  );
  return guard(
    "templates",
    "The templates for a new Machine exist",
    !group && "Nothing would make a new Machine",
    ...objections,
  );
}

export function passesPreflight({ cluster }: Subject, group: MachineGroup | undefined): Guard {
  const failed = cluster && group ? failedPreflightChecks(cluster, group) : [];
  return guard(
    "preflight",
    "No MachineSet preflight check would hold back a new Machine",
    failed.length > 0 && `No new Machine would be made while ${failed.join(", and ")}`,
  );
}

/** Unlike the other guards, this one reads the diagnosis, so `withOffers` asks the same of each offer. */
export function successorCanCome({ cluster, target, diagnosis }: Situation): Guard {
  const evaluation = cluster && diagnosis.cluster(cluster)?.evaluation;
  return guard(
    "successor",
    "No fault, open or pending, would stop the deletion or a new Machine",
    evaluation ? replacementObstacles(cluster, evaluation)(target) : NO_CLUSTER,
  );
}
