// A cluster's rollouts as the list shows them. Whether one has stalled is for the diagnosis to say.
import type { Rollout } from "@/lib/api/rollouts";
import type { Tiles } from "@/lib/api/views";
import { MACHINE_STAGES, type MachineStage } from "@/lib/api/vocabulary";
import { listNames } from "@/lib/api/words";
import {
  awaitsVersion,
  followsTopology,
  hasReached,
  providerUpdates,
  reportedVersionsOf,
  versionsOtherThan,
} from "@/lib/capi/model/rollout";
import { hasReason, timesOf } from "@/lib/kube/conditions";
import { displayName } from "@/lib/kube/identity";
import { latest } from "@/lib/kube/time";
import type { Cluster } from "../model/cluster";
import { ControlPlane } from "../model/control-plane";
import type { Machine } from "../model/machine";
import type { DeletionStage } from "../model/machine-deletion";
import { MachinePool, type MachineGroup } from "../model/machine-group";
import { isBehind } from "../versions";
import { healthOf } from "./health";
import { groupRolloutOf, topologyRolloutOf, type GroupRollout, type TopologyRollout } from "./rollout-model";
import { troublesOf } from "./troubles";

type Described =
  "type" | "object" | "from" | "to" | "done" | "desired" | "machines" | "machineCount" | "step" | "reasons";

export interface RolloutFacts extends Pick<Rollout, Described> {
  /** The keys of the objects whose troubles hold up the rollout. */
  subjects: string[];
  started?: number;
  lastProgress?: number;
  /** Why the rollout is not expected to move. */
  rest?: "paused" | "waiting";
}

type Activity = Pick<RolloutFacts, "step" | "rest"> & Partial<Pick<RolloutFacts, "subjects">>;

const MOST_TILES = 24;

interface StagedMachine {
  machine: Machine;
  stage: MachineStage;
}

export function stageOf(machine: Machine, isOutdated: boolean): StagedMachine {
  const { state } = healthOf(machine);
  if (machine.isDeleting) return { machine, stage: "leaving" };
  if (state === "unready" || (machine.failure && !machine.isModern)) return { machine, stage: "failing" };
  if (state === "changing" || machine.inPlaceUpdate) return { machine, stage: "joining" };
  const isOld = isOutdated || !hasReached(machine, machine.version);
  return { machine, stage: isOld ? "outdated" : "updated" };
}

/** A large group shows every Machine that is changing or failing, and a proportional sample of the others. */
export function tilesOf(staged: readonly StagedMachine[], most = MOST_TILES): Tiles {
  const at = (...stages: MachineStage[]) => stages.flatMap((wanted) => staged.filter(({ stage }) => stage === wanted));
  const moving = at("failing", "leaving", "joining").slice(0, most);
  const resting = at("updated", "outdated");
  const room = Math.min(resting.length, most - moving.length);
  // Rounding up always includes the last outdated Machine, so that an unfinished rollout never shows as all done.
  const sample = Array.from({ length: room }, (_, index) => Math.ceil(((index + 1) * resting.length) / room) - 1);
  const machines = [...moving, ...sample.flatMap((index) => resting[index] ?? [])]
    .sort((a, b) => MACHINE_STAGES.indexOf(a.stage) - MACHINE_STAGES.indexOf(b.stage))
    .map(({ machine, stage }) => ({ name: machine.name, stage }));
  return { machines, machineCount: staged.length };
}

const DELETION_STEPS: Record<DeletionStage, string> = {
  "pre-drain-hook": "Waiting for a pre-drain hook on",
  drain: "Draining",
  volumes: "Detaching the volumes of",
  "pre-terminate-hook": "Waiting for a pre-terminate hook on",
  teardown: "Deleting",
};

/** What a Machine that is changing or failing is at. */
export function stepOf(machine: Machine): string {
  const { name, deletion } = machine;
  if (deletion) return `${DELETION_STEPS[deletion.stage]} ${name}`;
  if (stageOf(machine, false).stage === "failing") return `Waiting for ${name}, which is not healthy`;
  if (machine.inPlaceUpdate) return `Updating ${name} in place`;
  if (!machine.hasBootstrapData) return `Preparing the bootstrap data of ${name}`;
  return machine.providerId ? `Waiting for the Node of ${name} to join` : `Creating the server of ${name}`;
}

/** What the Machine that has waited longest is doing, if any is changing or failing. */
function machineStep(staged: readonly StagedMachine[]): string | undefined {
  const [first, ...others] = staged
    .filter(({ stage }) => stage !== "updated" && stage !== "outdated")
    .sort((a, b) => (a.machine.lastProgress ?? 0) - (b.machine.lastProgress ?? 0));
  return first && `${stepOf(first.machine)}${others.length > 0 ? ` (${others.length} more under way)` : ""}`;
}

function progressOf(staged: StagedMachine[], desired: number | undefined) {
  const updated = staged.filter(({ stage }) => stage === "updated").length;
  const counts = staged.length > 0 && desired !== undefined ? { done: Math.min(updated, desired), desired } : {};
  return { ...counts, ...tilesOf(staged) };
}

const isUnsettled = (cluster: Cluster, controlPlane: ControlPlane): boolean =>
  isBehind(controlPlane.runningVersion, controlPlane.version) ||
  troublesOf(cluster).some(({ resource }) => resource.ownerChain.includes(controlPlane));

/** No spec says whether an extension will update Machines in place, so this goes by what has happened to them so far. */
function nextStepOf(group: MachineGroup, staged: readonly StagedMachine[]): string {
  const hasSurplus = group instanceof ControlPlane ? group.hasSurplus : staged.length > (group.desired ?? Infinity);
  // Some providers update the kubelet first, and the Machine's version afterwards.
  const isInPlace = group.machines.some(
    (it) => it.updatedInPlaceAt !== undefined || isBehind(it.version, it.runningVersion),
  );
  if (isInPlace) return hasSurplus ? "Next: update or remove an old Machine" : "Next: update a Machine in place";
  if (hasSurplus) return "Next: remove an old Machine";
  const hasBegun = staged.length < (group.desired ?? 0) || staged.some(({ stage }) => stage === "updated");
  return hasBegun ? "Next: create a new Machine" : "Next: replace or update the first Machine";
}

function activityOf(cluster: Cluster, group: MachineGroup, { hold }: GroupRollout, staged: StagedMachine[]): Activity {
  if (hold === "cluster-paused") return { rest: "paused", step: "The cluster is paused" };
  if (hold === "group-paused") return { rest: "paused", step: `The ${group.kind} is paused` };
  const step = machineStep(staged);
  if (step) return { step };
  if (group.isRolloutHeld) return { rest: "waiting", step: "Waiting for someone to delete an old Machine (OnDelete)" };
  const [oldest] = group instanceof MachinePool && staged.length === 0 ? reportedVersionsOf(group) : [];
  if (isBehind(oldest, group.version)) return { step: `MachinePool ${group.name} still has Nodes at ${oldest}` };
  const isHosted = group instanceof ControlPlane && group.isManaged;
  if (isHosted || (staged.length === 0 && (group instanceof MachinePool || group.desired === undefined))) {
    return providerUpdates(group).length > 0 || group.rolloutConditions.length > 0
      ? { step: isHosted ? "The provider is updating the control plane" : "The provider is replacing its servers" }
      : { rest: "waiting", step: "Waiting for the provider, which reports no progress" };
  }
  if (group.machines.some((machine) => machine.conditionsOf("Available").some(hasReason("WaitingForMinReadySeconds"))))
    return { step: "Waiting for a Machine to stay ready for minReadySeconds" };
  const controlPlane = cluster.controlPlane?.target;
  // Preflight checks keep workers from being created until the control plane has settled.
  if (controlPlane && group !== controlPlane && isUnsettled(cluster, controlPlane))
    return { rest: "waiting", step: "Waiting for the control plane", subjects: [group.key, controlPlane.key] };
  if (!staged.some(({ stage }) => stage === "outdated") && staged.length >= (group.desired ?? 0))
    return { step: "Waiting for the controller to finish" };
  return { step: nextStepOf(group, staged) };
}

/** Each Machine's UpToDate condition lists why it is not, and the group's RollingOut condition repeats that. */
function reasonsOf(group: MachineGroup): string[] {
  const conditions = [...group.rolloutConditions, ...group.machines.flatMap((it) => it.conditionsOf("UpToDate"))];
  const lines = [...new Set(conditions.map(({ message = "" }) => message))].flatMap((message) => message.split("\n"));
  return [...new Set(lines.filter((line) => line.startsWith("* ")).map((line) => line.slice(2, 300)))].slice(0, 3);
}

function describeGroup(cluster: Cluster, group: MachineGroup): RolloutFacts[] {
  const [running] = group.machines.length === 0 ? reportedVersionsOf(group) : [];
  const updates = group.machines.length === 0 ? providerUpdates(group) : [];
  if (group.isDeleting || !(group.isRollingOut || isBehind(running, group.version) || updates.length > 0)) return [];
  const rollout = groupRolloutOf(cluster, group);
  const staged = group.machines.map((machine) => stageOf(machine, group.isOutdated(machine)));
  const hasNoDetail = staged.length === 0 && group.rolloutConditions.length === 0;
  return [
    {
      type: rollout.type,
      object: rollout.object,
      subjects: [group, ...group.children, ...group.machines].map(({ key }) => key),
      from: versionsOtherThan(rollout.version, [running, ...group.machines.map(({ version }) => version)]).sort(),
      to: rollout.version,
      ...progressOf(staged, group.desired),
      ...activityOf(cluster, group, rollout, staged),
      reasons: reasonsOf(group),
      started: rollout.rollingSince,
      lastProgress: hasNoDetail ? latest(timesOf(updates)) : group.lastProgress,
    },
  ];
}

function topologyActivity(
  cluster: Cluster,
  topology: TopologyRollout,
  behind: MachineGroup[],
  underWay: RolloutFacts[],
): Activity {
  if (cluster.isPaused) return { rest: "paused", step: "The cluster is paused" };
  const moving = underWay.find(({ rest }) => !rest);
  if (moving) return { step: `Upgrading ${moving.type === "control-plane" ? "the control plane" : "workers"} first` };
  const names = listNames(behind.map(({ name }) => name));
  if (topology.isHeldByHook) return { rest: "waiting", step: "Held by a lifecycle hook" };
  if (topology.isDeferred) return { rest: "waiting", step: `Deferred for ${names}` };
  return { rest: "waiting", step: `Pending for ${names}` };
}

/** A topology upgrade lasts until every group's spec has the new version. Each group then has its own rollout. */
function describeTopology(cluster: Cluster, underWay: RolloutFacts[]): RolloutFacts[] {
  const managed = cluster.groups.filter((group) => followsTopology(cluster, group));
  const behind = managed.filter((group) => awaitsVersion(cluster, group));
  const topology = behind.length > 0 && topologyRolloutOf(cluster);
  if (!topology) return [];
  const { to, pendingSince, changedAt } = topology;
  const machines = managed.flatMap((group) => group.machines);
  const staged = machines.map((machine) => stageOf(machine, !hasReached(machine, to)));
  const desired = managed.reduce((sum, group) => sum + (group.machines.length > 0 ? (group.desired ?? 0) : 0), 0);
  const versions = [...behind, ...machines].map(({ version }) => version);
  return [
    {
      type: "topology",
      object: displayName(cluster),
      subjects: [
        ...managed.filter((group) => group instanceof ControlPlane).map(({ key }) => key),
        ...underWay.flatMap(({ subjects }) => subjects),
      ],
      from: versionsOtherThan(to, versions).sort(),
      to,
      ...progressOf(staged, desired),
      ...topologyActivity(cluster, topology, behind, underWay),
      reasons: [],
      started: pendingSince,
      lastProgress: latest([changedAt, ...managed.map((group) => group.lastProgress)]),
    },
  ];
}

export function rolloutsOf(cluster: Cluster): RolloutFacts[] {
  if (cluster.isDeleting) return [];
  const underWay = cluster.groups.flatMap((group) => describeGroup(cluster, group));
  return [...describeTopology(cluster, underWay), ...underWay];
}
