import { failedAddonsOf, purposeOf, selects, unusableAddonsIn, type FailedAddon } from "@/lib/capi/analysis/addons";
import { hasBadNode } from "@/lib/capi/analysis/service-level";
import type { Cluster } from "@/lib/capi/model/cluster";
import type { Machine } from "@/lib/capi/model/machine";
import type { Resource } from "@/lib/capi/model/resource";
import { CLUSTER } from "@/lib/capi/names";
import { latest, minutes } from "@/lib/kube/time";
import { everyNodeIsBad } from "./node-unhealthy";
import { cite, citeConditions, defineRule, type Citation, type Detection } from "./rule";

const REPAIR = "Repair the cause in the message. The controller then tries again by itself.";

const NODES_NEED_IT = {
  network: "It looks like the network plugin, without which no Node becomes Ready.",
  cloud: "It looks like the cloud controller manager, without which no Machine finds its Node.",
};

/** The kubelet's words for a Node without a network plugin. */
const lacksNetwork = ({ node }: Machine): boolean =>
  node.conditions.some(({ message = "" }) => /cni|network ?(plugin|not ready)/i.test(message));

function machinesThatNeed(cluster: Cluster, addon: Resource): Machine[] {
  const { machines } = cluster;
  switch (purposeOf(addon)) {
    case "network": {
      const bad = machines.filter((machine) => hasBadNode(machine) && machine.node.state === "unhealthy");
      return everyNodeIsBad(cluster) ? bad : bad.filter(lacksNetwork);
    }
    case "cloud":
      return machines.filter((it) => it.hasInfrastructure && it.expectsNode && !it.nodeName && !it.isDeleting);
    case undefined:
      return [];
  }
}

function evidenceOf({ addon, errors, unapplied }: FailedAddon): Citation[] {
  const sources = unapplied.map(({ source: { kind, name }, wasSkipped }) =>
    cite(addon, `${kind} ${name} ${wasSkipped ? "was never applied to this cluster" : "failed to apply"}`),
  );
  return [...citeConditions(addon, errors), ...sources];
}

function onCluster(cluster: Cluster, failed: FailedAddon): Detection {
  const { addon, errors, unapplied, since } = failed;
  const [purpose, waiting] = [purposeOf(addon), machinesThatNeed(cluster, addon)];
  const holdsUpNodes = purpose !== undefined && waiting.length > 0;
  const wasOnlySkipped = errors.length === 0 && unapplied.every(({ wasSkipped }) => wasSkipped);
  const repair = wasOnlySkipped
    ? "Check that each exists in the set's namespace: the controller skips one that does not, and still reports success."
    : errors.length > 0
      ? REPAIR
      : "The reason is in the core controller's log.";
  return {
    object: addon,
    owner: cluster,
    groupKey: addon.key,
    // Nothing can be installed before the API server answers.
    since: latest([since, cluster.initializedAt]),
    undated: unapplied.length > 0,

    summary: `${addon.kind} ${addon.name} fails to install its add-on${holdsUpNodes ? ", which the Nodes need" : ""}`,
    evidence: evidenceOf(failed),
    advice: holdsUpNodes ? `${repair} ${NODES_NEED_IT[purpose]} Replacing Machines will not help.` : repair,
    blocks: waiting,
  };
}

/** Only a cluster's own Machines show whether it needs a set or chart that no cluster gets. */
function neededAndUnusable(cluster: Cluster): Detection[] {
  if (cluster.machines.every(({ node }) => node.state === "healthy")) return [];
  return (
    unusableAddonsIn(cluster.reader)
      .filter(({ addon }) => selects(addon, cluster.object) && machinesThatNeed(cluster, addon).length > 0)
      // Without a group key it has the id of `addonUnusable`'s finding, and so joins that.
      .map((failed) => ({ ...onCluster(cluster, failed), groupKey: undefined }))
  );
}

export const addonFailed = defineRule({
  id: "addon-failed",
  scope: "cluster",
  category: "workload",
  explains: ["node", "control-plane", "remediation-blocked", "loop", "generic"],
  patience: minutes(10),
  detect: (cluster) =>
    cluster.isDeleting || !cluster.isInitialized
      ? []
      : [...failedAddonsOf(cluster).map((it) => onCluster(cluster, it)), ...neededAndUnusable(cluster)],
});

/** A set or chart that no cluster gets. It is one finding for all that it selects. */
export const addonUnusable = defineRule({
  id: "addon-failed",
  scope: "management",
  severity: "warning",
  patience: minutes(10),
  detect: (reader) =>
    unusableAddonsIn(reader).flatMap((failed) => {
      const { addon, since } = failed;
      const { managementCluster } = reader;
      const selected = reader.ofKind(CLUSTER).filter((cluster) => selects(addon, cluster));
      if (selected.length === 0) return [];
      return {
        object: addon,
        since,
        // A blocking fault beyond cluster scope would explain every fault of its clusters' Nodes, whatever their cause.
        nonBlocking: true,
        summary: `${addon.kind} ${addon.name} cannot prepare its add-on, so it is not installed`,
        evidence: evidenceOf(failed),
        advice: REPAIR,
        clusters: selected.map(({ metadata: { name } }) => ({ managementCluster, namespace: addon.namespace, name })),
      };
    }),
});
