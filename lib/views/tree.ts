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
import { timestampOf } from "./management-cluster";

const TONES: Record<Health["state"], Tone> = { ready: "fine", silent: "fine", changing: "moving", unready: "warning" };
const MAX_MESSAGE = 300;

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

/** Machines that need no attention become one row. */
function grouped(parent: Resource, nodes: TreeNode[]): TreeNode[] {
  const quiet = nodes.filter((node) => node.kind === "Machine" && isFine(node));
  if (quiet.length < 2) return nodes;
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
    children: quiet,
  };
  return [...nodes.filter((node) => !quiet.includes(node)), group];
}

function stateOf(resource: Resource, health: Health): Pick<TreeNode, "tone" | "state" | "since" | "message"> {
  const { failure } = resource;
  const pause = pauseOf(resource);
  if (pause) return { tone: "paused", state: "Paused", since: timestampOf(pause.since) };
  if (failure && !resource.isModern) return { tone: "warning", state: "Failed", message: failure.cause };
  const told =
    health.state === "ready" ? undefined : (health.conditions.find(({ message }) => message) ?? health.conditions[0]);
  return {
    tone: TONES[health.state],
    state: health.label,
    since: timestampOf(health.since),
    message: told?.message ?? told?.reason,
  };
}

export function treeOf(cluster: Cluster, findings: readonly Finding[]): TreeNode {
  const blamed = findings.filter(
    ({ severity, managementCluster }) => severity !== "info" && managementCluster === cluster.managementCluster,
  );

  const nodeOf = (resource: Resource): TreeNode => {
    const { tone, message, ...state } = stateOf(resource, healthOf(resource));
    const severity = blamed.find(({ object }) => object === displayName(resource))?.severity;
    const isUnreadable = cluster.reader.visibility(resource, resource.namespace) === "unreadable";
    const isEmptied = (child: Resource) =>
      child instanceof MachineSet && child.desired === 0 && child.children.length === 0 && !child.isDeleting;
    const children = resource.children.filter((child) => !isEmptied(child));
    return {
      key: resource.key,
      type: "object",
      kind: resource.kind,
      name: resource.name,
      ...state,
      tone: isUnreadable
        ? "unknown"
        : severity === "critical" || (severity === "warning" && tone !== "paused")
          ? severity
          : tone,
      message: message?.slice(0, MAX_MESSAGE),
      children: [
        ...resource.links.filter(({ target }) => !target).map((link) => absent(resource, link)),
        ...children.filter((child) => !(child instanceof Machine)).map(nodeOf),
        ...grouped(resource, children.filter((child) => child instanceof Machine).map(nodeOf)),
      ],
    };
  };
  return nodeOf(cluster);
}
