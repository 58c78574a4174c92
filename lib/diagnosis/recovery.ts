// Whether a fault that its rule no longer detects is really over. A health check may only have deleted its Machine.
import { hostOf } from "@/lib/capi/analysis/blocked-by";
import { healthOf } from "@/lib/capi/analysis/health";
import type { Cluster } from "@/lib/capi/model/cluster";
import { Machine } from "@/lib/capi/model/machine";
import { MachineGroup } from "@/lib/capi/model/machine-group";
import { perResource, Resource } from "@/lib/capi/model/resource";
import { memoize } from "@/lib/kube/memoize";
import { latest, minutes } from "@/lib/kube/time";
import type { Detection, Rule } from "@/lib/rules/rule";

/** A group's conditions report a new Machine some seconds after it was made. */
const CREATION_LAG = minutes(1);

/** Where to look for evidence of recovery, by the objects' keys. */
export interface Recovery {
  machine?: string;
  /** The control plane, MachineDeployment or MachinePool, which outlasts the Machine and its MachineSet. */
  group?: string;
  /** When the Machine was made. Only one that is younger than a fault can be the replacement that inherits it. */
  createdAt?: number;
  /** How many more Machines without the fault the group wanted. Once that falls, a replacement has got past it. */
  shortfall: number;
  /** When the group's newest Machine was made. A later one without the fault shows recovery too. */
  newestAt?: number;
  /** It had served on a spot instance, which the cloud may take back at any time without any fault of the group's. */
  wasReclaimed?: boolean;
}

/** What the objects show of a fault that is no longer detected. */
export interface Outcome {
  isOver: boolean;
  isMachineGone: boolean;
}

/** The part of a fault that tells where to look. */
type Recoverable = { key: string; rule: string; recovery?: Recovery };

interface GroupCounts {
  shortfall: number;
  newestAt?: number;
  newestSoundAt?: number;
}

function countsOf(group: MachineGroup, rule: Rule): GroupCounts {
  const sound = group.machines.filter((it) => !it.isDeleting && !group.isOutdated(it) && rule.hasRecovered?.(it));
  const [newestAt, newestSoundAt] = [group.machines, sound].map((list) =>
    latest(list.map(({ createdAt }) => createdAt)),
  );
  return { shortfall: (group.desired ?? 0) - sound.length, newestAt, newestSoundAt };
}

/** Taken once for each group and rule, because every Machine of a large group may be at fault. */
const countsIn = perResource((group: MachineGroup) => memoize((rule: Rule) => countsOf(group, rule)));

export function recoveryOf(rule: Rule, { object, host: named }: Detection): Recovery | undefined {
  if (!rule.hasRecovered) return undefined;
  const host = named ?? (object instanceof Resource ? hostOf(object) : undefined);
  const machine = host instanceof Machine ? host : undefined;
  if (!named && !machine) return undefined;
  const group = host?.ownerChain.findLast((owner) => owner instanceof MachineGroup);
  const { shortfall = 0, newestAt } = group ? countsIn(group)(rule) : {};
  const wasReclaimed = (machine?.isInterruptible && machine.nodeName !== undefined) || undefined;
  return { machine: machine?.key, createdAt: machine?.createdAt, group: group?.key, shortfall, newestAt, wasReclaimed };
}

/** Whether a fault lies on a Machine that was made after this time, or on no Machine at all. */
export const isOnMachineMadeSince = ({ recovery }: Recoverable, time: number): boolean =>
  recovery?.createdAt === undefined || recovery.createdAt >= time - CREATION_LAG;

function hasRecovered(rule: Rule, recovery: Recovery, resources: ReadonlyMap<string, Resource>): boolean {
  const [machine, group] = [recovery.machine, recovery.group].map((key) => resources.get(key ?? ""));
  if (machine instanceof Machine && !machine.isDeleting) return rule.hasRecovered?.(machine) ?? true;
  if (!(group instanceof MachineGroup) || group.isDeleting || healthOf(group).state === "ready") return true;
  const { shortfall, newestSoundAt = 0 } = countsIn(group)(rule);
  return shortfall < recovery.shortfall || shortfall <= 0 || newestSoundAt > (recovery.newestAt ?? Infinity);
}

/** By each fault's key. */
export function outcomesOf(cluster: Cluster, undetected: Recoverable[], rules: readonly Rule[]): Map<string, Outcome> {
  if (undetected.length === 0 || cluster.isDeleting) return new Map();
  const resources = new Map(cluster.resources.map((resource) => [resource.key, resource]));
  const cannotTell = new Set(rules.filter((rule) => rule.cannotTell?.(cluster)).map(({ id }) => id));
  return new Map(
    undetected.map(({ key, rule: id, recovery }) => {
      const rule = rules.find((candidate) => candidate.id === id);
      const isOver = !cannotTell.has(id) && (!rule || !recovery || hasRecovered(rule, recovery, resources));
      const isMachineGone = recovery?.machine !== undefined && (resources.get(recovery.machine)?.isDeleting ?? true);
      return [key, { isOver, isMachineGone }];
    }),
  );
}
