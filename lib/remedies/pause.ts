import { listNames } from "@/lib/api/words";
import { troublesOf } from "@/lib/capi/analysis/troubles";
import { Cluster } from "@/lib/capi/model/cluster";
import { ANNOTATION, isCapiGroup } from "@/lib/capi/names";
import { nameOf } from "@/lib/kube/identity";
import { faultsOf } from "@/lib/moves/completeness";
import { pauseObserved } from "./milestones";
import { annotation, defineRemedy, guard } from "./remedy";
import { gitOpsWarnings } from "./warnings";

export const pause = defineRemedy({
  id: "pause",
  title: "Pause",
  verb: "Pause",
  destructive: false,
  standsAlone: true,
  propose({ target, cluster }) {
    const isCluster = target instanceof Cluster;
    const isPaused = isCluster ? target.isPausedWhole : target.isPaused;
    const patch = isCluster ? { spec: { paused: true } } : annotation(ANNOTATION.paused, "");
    const isChanging = cluster && troublesOf(cluster).some(({ health }) => health.state === "changing");
    const faults = cluster ? faultsOf(cluster) : [];
    return {
      cost: isCluster
        ? `Stops every controller of ${nameOf(target)}: no repair, scaling, upgrade or deletion happens until it is resumed, and its status freezes. Workloads keep running.`
        : `Stops the controller of ${nameOf(target)} alone, deletion included, until it is resumed. The objects below it go on.`,
      guards: [
        guard(
          "pausable",
          "Cluster API honours a pause on it",
          !isCapiGroup(target.group) && `A ${target.kind} cannot be paused`,
        ),
        guard("running", "It is not paused yet", isPaused && "It is already paused"),
      ],
      changes: [{ description: `Pause ${nameOf(target)}`, on: target, patch }],
      warnings: [
        ...(isChanging ? ["Machines are coming or going just now. They will stop halfway."] : []),
        ...(faults.length > 0
          ? [`Refloat will not resume it while the cluster is not whole: ${listNames(faults)}.`]
          : []),
        ...gitOpsWarnings(target),
      ],
    };
  },
  progress: (aftermath) => pauseObserved(aftermath, true),
});
