import type { Finding } from "@/lib/api/findings";
import type { Tone, TreeNode } from "@/lib/api/views";
import { count } from "@/lib/api/words";
import { healthOf, type Health } from "@/lib/capi/analysis/health";
import type { Cluster } from "@/lib/capi/model/cluster";
import { Machine } from "@/lib/capi/model/machine";
import { MachineSet } from "@/lib/capi/model/machine-group";
import { pauseOf } from "@/lib/capi/model/pause";
import type { Link, Resource } from "@/lib/capi/model/resource";
import { displayName, objectKey } from "@/lib/kube/identity";
import { optionalTimestamp } from "@/lib/kube/time";

const TONES: Record<Health["state"], Tone> = { ready: "fine", silent: "fine", changing: "moving", unready: "warning" };
const MAX_MESSAGE = 300;
/** In a larger cluster, each group shows its share of this many Machines, and counts the rest. */
const MAX_MACHINES = 300;
const FEWEST_IN_A_GROUP = 5;

const isFine = (node: TreeNode): boolean => node.tone === "fine" && node.children.every(isFine);

function absent(parent: Resource, { ref, state }: Link): TreeNode {
  const [tone, word]: [Tone, string] =
    state === "unknown"
      ? ["unknown", "Not visible"]
      : parent.isDeleting
        ? ["fine", "Deleted"]
        : ["critical", "Missing"];
  return {
    key: `${parent.key} ${objectKey(ref)}`,
    type: "absent",
    kind: ref.kind,
    name: ref.name,
    tone,
    state: word,
    children: [],
  };
}

/** The first of these, and one row that counts the rest. */
function limited(key: string, nodes: TreeNode[], most: number): TreeNode[] {
  const [first, ...others] = nodes.slice(most);
  if (!first || others.length === 0) return nodes;
  const name = count(others.length + 1, "more Machine");
  const state = others.every((node) => node.state === first.state) ? first.state : "Various";
  return [...nodes.slice(0, most), { key, type: "more", kind: "Machine", name, tone: first.tone, state, children: [] }];
}

const isFailing = (node: TreeNode): boolean =>
  ["critical", "warning"].includes(node.tone) || node.children.some(isFailing);

/** Machines that need no attention become one row. */
function grouped(parent: Resource, nodes: TreeNode[], most: number): TreeNode[] {
  const quiet = nodes.filter(isFine);
  if (quiet.length < 2 && nodes.length <= most) return nodes;
  const notable = nodes.filter((node) => !isFine(node));
  if (notable.length > most) notable.sort((a, b) => Number(isFailing(b)) - Number(isFailing(a)));
  const shown = limited(`${parent.key} more`, notable, most);
  if (quiet.length < 2) return [...shown, ...quiet];
  const since =
    quiet
      .map((node) => node.since ?? "")
      .sort()
      .at(-1) || undefined;
  const group: TreeNode = {
    key: `${parent.key} ready`,
    type: "group",
    kind: "Machine",
    name: count(quiet.length, "Machine"),
    tone: "fine",
    state: "Ready",
    since,
    children: limited(`${parent.key} more ready`, quiet, most),
  };
  return [...shown, group];
}

/** An old revision that has no Machines left. The tree leaves it out. */
export const isEmptied = (resource: Resource): boolean =>
  resource instanceof MachineSet && resource.desired === 0 && resource.children.length === 0 && !resource.isDeleting;

export function stateOf(resource: Resource, health: Health): Pick<TreeNode, "tone" | "state" | "since" | "message"> {
  const { failure } = resource;
  const pause = pauseOf(resource);
  if (pause) return { tone: "paused", state: "Paused", since: optionalTimestamp(pause.since) };
  if (failure && !resource.isModern) return { tone: "warning", state: "Failed", message: failure.cause };
  const told =
    health.state === "ready" ? undefined : (health.conditions.find(({ message }) => message) ?? health.conditions[0]);
  return {
    tone: TONES[health.state],
    state: health.label,
    since: optionalTimestamp(health.since),
    message: told?.message ?? told?.reason,
  };
}

/** Nothing keeps the objects of an unknown cluster current, so their status says only how they last were. */
export const lastSeen = (state: string): Pick<TreeNode, "tone" | "state"> => ({
  tone: "unknown",
  state: `Last seen: ${state}`,
});

export const asLastSeen = (node: TreeNode): TreeNode => ({
  ...node,
  ...(node.type !== "absent" && { ...lastSeen(node.state), since: undefined }),
  children: node.children.map(asLastSeen),
});

export function treeOf(cluster: Cluster, findings: readonly Finding[]): TreeNode {
  const blamed = findings.filter(
    ({ severity, managementCluster }) => severity !== "info" && managementCluster === cluster.managementCluster,
  );

  const { machines } = cluster;
  const share = Math.floor(MAX_MACHINES / new Set(machines.map(({ parent }) => parent)).size);
  const most = machines.length <= MAX_MACHINES ? MAX_MACHINES : Math.max(FEWEST_IN_A_GROUP, share);
  const nodeOf = (resource: Resource): TreeNode => {
    const { tone, message, ...state } = stateOf(resource, healthOf(resource));
    const severity = blamed.find(({ object }) => object === displayName(resource))?.severity;
    const children = resource.children.filter((child) => !isEmptied(child));
    return {
      key: resource.key,
      type: "object",
      kind: resource.kind,
      name: resource.name,
      ...state,
      tone: severity === "critical" || (severity === "warning" && tone !== "paused") ? severity : tone,
      message: message?.slice(0, MAX_MESSAGE),
      children: [
        ...resource.links.filter(({ target }) => !target).map((link) => absent(resource, link)),
        ...children.filter((child) => !(child instanceof Machine)).map(nodeOf),
        ...grouped(resource, children.filter((child) => child instanceof Machine).map(nodeOf), most),
      ],
    };
  };
  return cluster.isPartial ? { ...nodeOf(cluster), type: "absent", tone: "unknown" } : nodeOf(cluster);
}
