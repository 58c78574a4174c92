import type { Action } from "@/lib/api/actions";
import type { Plan, PlanRequest } from "@/lib/api/plans";
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import { Cluster } from "@/lib/capi/model/cluster";
import { ControlPlane } from "@/lib/capi/model/control-plane";
import { Machine } from "@/lib/capi/model/machine";
import { MachineDeployment } from "@/lib/capi/model/machine-group";
import type { Resource } from "@/lib/capi/model/resource";
import type { Diagnosis } from "@/lib/diagnosis/diagnosis";
import { objectKey, versionOf } from "@/lib/kube/identity";
import type { KubectlTarget } from "@/lib/kube/kubectl";
import { pick } from "@/lib/kube/pick";
import { earliest, minutes, timestamp } from "@/lib/kube/time";
import type { Write } from "@/lib/kube/writes";
import { ifOwn } from "@/lib/workloads/inspection";
import { remedyById } from ".";
import { baselineOf } from "./milestones";
import {
  asMention,
  guard,
  tooEarly,
  type Baseline,
  type Change,
  type CheckedGuard,
  type Mention,
  type Remedy,
  type Situation,
} from "./remedy";
import { toStep } from "./step";
import { findTarget, noSuchObject } from "./target";

const isWorker = (resource: Resource): boolean => resource instanceof Machine && resource.role === "worker";

const holdsControlPlane = (resource: Resource): boolean =>
  resource instanceof Cluster ||
  resource instanceof ControlPlane ||
  (resource instanceof Machine && !isWorker(resource));

/**
 * Whatever deletes a control plane Machine, or lets its deletion go on, is confirmed one by one. So a destructive remedy
 * may run in a group only on what is known to be workers, and any other only where no such deletion is waiting.
 */
function isGroupable({ id, destructive }: Remedy, target: Resource): boolean {
  if (destructive) return target instanceof MachineDeployment || isWorker(target);
  const affected = [...target.ownerChain, ...target.subtree];
  return id === "pause" || !affected.some((resource) => resource.isDeleting && holdsControlPlane(resource));
}

interface Planning extends KubectlTarget, Pick<Situation, "workloadReading"> {
  now: number;
  /** When the plan was first made, if this is the second time. */
  plannedAt?: number;
  apiHost?: string;
}

/** The other management clusters that a plan's sentences name: by guard id, and by the position of each warning. */
export interface PlanMentions {
  guards: Record<string, string[] | undefined>;
  warnings: string[][];
}

export interface Planned {
  /** The plan has no id yet, and has not been dry-run. */
  plan: Plan;
  mentions: PlanMentions;
  /** One write for each step. */
  writes: Write[];
  /** `namespace/name` of the target's cluster. */
  cluster?: string;
  /** The open and pending findings that offer this remedy. */
  findings: NonNullable<Action["findings"]>;
  baseline: Baseline;
  /** How long the controllers may take to reach the goal. */
  takes: number;
  /** Equal for two plans that would do the same to the same objects, and ask the same of the operator. */
  effect: string;
}

function toWrite(reader: CacheReader, { on, patch, subresource }: Change): Write {
  const syncStatus = reader.syncStatusOf(on);
  if (!syncStatus) throw new Error(`${on.kind} is not among the kinds of ${reader.managementCluster}`);
  const { group, kind, plural, namespaced } = syncStatus;
  return {
    object: on.object,
    kind: { group, kind, plural, namespaced, version: versionOf(on.object.apiVersion) },
    patch,
    subresource,
  };
}

/** A pending fault offers its remedies once it falls due. */
function whyNotOffered({ target, cluster, reader, diagnosis, now }: Situation, id: string): Mention | string {
  const unit = cluster ? diagnosis.cluster(cluster) : diagnosis.management(reader.managementCluster);
  const pending = (unit?.evaluation?.states ?? []).filter(
    ({ isDue, fault }) =>
      !isDue && fault.remedies.some(({ remedy, object }) => remedy === id && objectKey(object) === target.key),
  );
  const dueAt = earliest(pending.map((state) => state.dueAt)) ?? now;
  return (
    tooEarly("Its fault is still pending, and may clear by itself", dueAt - now) ||
    "No current finding offers this. The object's findings say what to do instead"
  );
}

/** Throws a refusal only if there is nothing to plan for. A plan that must not run comes back with `allowed` false. */
export function planRemedy(
  diagnosis: Diagnosis,
  request: PlanRequest,
  { now, plannedAt = now, apiHost, workloadReading: reading, ...kubectlTarget }: Planning,
): Planned {
  const { managementCluster, object } = request;
  const remedy = remedyById(request.remedy);
  const reader = diagnosis.reader(managementCluster);
  if (!reader) throw noSuchObject(object, managementCluster);
  const { target, cluster } = findTarget(reader, object);
  const workloadReading = cluster && reading && ifOwn(cluster, reading);
  const situation = { target, cluster, reader, diagnosis, now, stamp: timestamp(plannedAt), apiHost, workloadReading };
  const proposal = remedy.propose(situation);
  const { cost, changes, acknowledgements = [], takes = minutes(5) } = proposal;
  const warnings = (proposal.warnings ?? []).map(asMention);

  const offering = [...diagnosis.findings(), ...diagnosis.pending()].filter(
    ({ stale, remedies }) =>
      !stale &&
      remedies.some(
        (offer) =>
          offer.remedy === remedy.id && offer.object === object && offer.managementCluster === managementCluster,
      ),
  );
  const offered = guard(
    "offered",
    "A current finding offers this",
    offering.length === 0 && whyNotOffered(situation, remedy.id),
  );
  const own = [...(remedy.preconditions?.check({ target, cluster, reader }) ?? []), ...proposal.guards];
  const guards: CheckedGuard[] = [...own, ...(remedy.standsAlone ? [] : [offered])];
  const writes = changes.map((change) => toWrite(reader, change));
  const steps = writes.map((write, index) => toStep(changes[index]?.description ?? "", write, kubectlTarget));
  const { title, verb, destructive } = remedy;
  const groupable = isGroupable(remedy, target);
  return {
    plan: {
      managementCluster,
      remedy: remedy.id,
      object,
      title,
      cost,
      verb,
      destructive,
      groupable,
      allowed: guards.every(({ passed }) => passed),
      guards: guards.map(({ mentions: _mentions, anonymous: _anonymous, ...checked }) => checked),
      warnings: warnings.map(({ text }) => text),
      podsAtStake: proposal.stake?.pods,
      steps,
      kubectlCaveat: kubectlTarget.kubeconfig
        ? undefined
        : `The commands name no kubeconfig. Make sure that yours leads to ${managementCluster}.`,
      acknowledgements,
      dryRun: "not-run",
    },
    mentions: {
      guards: Object.fromEntries(own.map(({ id, mentions }) => [id, mentions])),
      warnings: warnings.map(({ managementClusters }) => managementClusters),
    },
    writes,
    cluster: cluster && `${cluster.namespace}/${cluster.name}`,
    findings: offering.map((it) => pick(it, "id", "rule", "managementCluster", "object", "summary", "evidence")),
    baseline: baselineOf(target, plannedAt),
    takes,
    effect: JSON.stringify([
      [target, cluster].map((resource) => resource?.object.metadata.uid),
      steps.map(({ uid, request, before, after }) => [uid, request.method, request.path, before, after]),
      acknowledgements.map(({ id }) => id),
      proposal.stake?.loss,
      groupable,
    ]),
  };
}
