// The Machines that a group has lately made and destroyed, and the edits to its spec. The objects forget both.
import { isFalse } from "@/lib/kube/conditions";
import { numberAt } from "@/lib/kube/fields";
import { claimOn } from "@/lib/kube/object";
import { hours } from "@/lib/kube/time";
import { differ } from "../versions";
import type { Machine } from "./machine";
import type { MachineGroup } from "./machine-group";
import { referencesOf } from "./references";
import type { Resource } from "./resource";

export interface Lifetime {
  name: string;
  createdAt: number;
  readyAt?: number;
  deletedAt?: number;
  /** Why it went, where its group's spec or the cloud says. */
  cause?: "scaled-down" | "upgraded" | "outdated" | "reclaimed";
}

export interface Edit {
  value: string;
  /** Absent for the value that Refloat found there. */
  at?: number;
  manager?: string;
}

export interface GroupChurn {
  machines: Lifetime[];
  /** The most replicas that it has had ready, up to the number that it wants. Known once it has been seen whole. */
  served?: number;
  /** By field, oldest first. */
  edits: Record<string, Edit[]>;
}

/** By the group's key. */
export type Churn = Record<string, GroupChurn>;

const REMEMBERED_FOR = hours(3);
const MOST_MACHINES = 100;
const MOST_EDITS = 40;

function fieldsOf(cluster: Resource, group: MachineGroup): Record<string, Omit<Edit, "at">> {
  // A topology only passes on what someone has written into the Cluster.
  const managerOf = (field: "replicas" | "version" | "template") => {
    const { manager } = claimOn(group.object, field) ?? {};
    return manager === "capi-topology" ? (claimOn(cluster.object, "topology")?.manager ?? manager) : manager;
  };
  const templates = referencesOf(group.object).filter(({ target }) => target.kind.endsWith("Template"));
  return {
    "spec.replicas": { value: String(numberAt(group.object, "spec.replicas")), manager: managerOf("replicas") },
    version: { value: group.version ?? "", manager: managerOf("version") },
    templates: { value: templates.map(({ target }) => target.name).join(", "), manager: managerOf("template") },
  };
}

function causeOfEnd(group: MachineGroup, machine: Machine | undefined, edits: Edit[], { createdAt }: Lifetime) {
  if (machine && differ(machine.version, group.version)) return "upgraded";
  if (machine && group.isOutdated(machine)) return "outdated";
  if (machine?.isInterruptible && machine.nodeName) return "reclaimed";
  const isRemediated = machine?.conditionsOf("HealthCheckSucceeded").some(isFalse);
  const hasShrunk = edits.some(
    ({ at = 0, value }, index) => at >= createdAt && +value < Number(edits[index - 1]?.value),
  );
  return hasShrunk && !isRemediated ? "scaled-down" : undefined;
}

function servedBy({ ready, desired = 0, autoscalerMinimum = 0 }: MachineGroup, before: number | undefined) {
  const isWhole = ready >= Math.max(desired, autoscalerMinimum);
  if (before === undefined && !isWhole) return undefined;
  return Math.min(Math.max(before ?? 0, ready), Math.max(desired, autoscalerMinimum));
}

function advance(cluster: Resource, group: MachineGroup, before: GroupChurn | undefined, now: number): GroupChurn {
  const isRecent = (time = 0) => now - time <= REMEMBERED_FOR;
  const edits: GroupChurn["edits"] = {};
  for (const [field, current] of Object.entries(fieldsOf(cluster, group))) {
    const known = before?.edits[field] ?? [{ value: current.value }];
    const all = known.at(-1)?.value === current.value ? known : [...known, { ...current, at: now }];
    edits[field] = isRecent(all.at(-1)?.at) ? all.slice(-MOST_EDITS) : [{ value: current.value }];
  }

  // Some providers give a Machine its predecessor's name.
  const byLife = <Life extends { name: string; createdAt?: number }>(lives: Life[] = []) =>
    new Map(lives.map((it) => [`${it.name} ${it.createdAt}`, it]));
  const present = byLife(group.machines.filter(({ createdAt, deletingSince }) => isRecent(deletingSince ?? createdAt)));
  const known = byLife(before?.machines.filter(({ createdAt, deletedAt }) => isRecent(deletedAt ?? createdAt)));
  // `readyAt` is there from the start, because adding it in a spread gives each copy its own hidden class on Node 20.
  for (const [key, { name, createdAt = now }] of present)
    if (!known.has(key)) known.set(key, { name, createdAt, readyAt: undefined });
  const machines = [...known].map(([key, life]): Lifetime => {
    const machine = present.get(key);
    if (life.deletedAt !== undefined) return life;
    if (machine && !machine.isDeleting) return { ...life, readyAt: life.readyAt ?? machine.readyAt };
    const cause = causeOfEnd(group, machine, edits["spec.replicas"] ?? [], life);
    return { ...life, deletedAt: machine?.deletingSince ?? now, cause };
  });
  machines.sort((a, b) => (a.deletedAt ?? a.createdAt) - (b.deletedAt ?? b.createdAt));
  return { machines: machines.slice(-MOST_MACHINES), edits, served: servedBy(group, before?.served) };
}

/** Adds what the cluster shows now to what was seen of it before. */
export function churnOf(cluster: Resource & { groups: MachineGroup[] }, before: Churn | undefined, now: number): Churn {
  const { groups } = cluster;
  return Object.fromEntries(groups.map((group) => [group.key, advance(cluster, group, before?.[group.key], now)]));
}

/** Whether it holds anything that a new look at the objects would not show. */
export const hasChurned = (churn: Churn): boolean =>
  Object.values(churn).some(
    ({ machines, edits }) =>
      machines.some(({ deletedAt }) => deletedAt !== undefined) ||
      Object.values(edits).some(({ length }) => length > 1),
  );
