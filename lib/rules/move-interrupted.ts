import { listNames } from "@/lib/api/words";
import type { Cluster } from "@/lib/capi/model/cluster";
import { readLoneSide, type LoneSide } from "@/lib/moves/lone-side";
import { MOVE_PATIENCE, movesAmong, type Move } from "@/lib/moves/move";
import { NEEDS_CONTROLLERS } from "./categories";
import { cite, citeIn, defineRule, offer, type Citation, type Detection } from "./rule";
import { citeMoveBlocks } from "./wording";

const STEPS: Record<Move["step"], { stopped: string; advice: string }> = {
  creating: {
    stopped: "while copying",
    advice:
      "Only the source is whole. Resume it and keep the partial copy paused, or run the move again. Resuming the copy would initialise a second cluster.",
  },
  copied: {
    stopped: "after copying, before it deleted anything",
    advice: "Both sides are whole. Resume one of them, and never both.",
  },
  deleting: {
    stopped: "while deleting the source",
    advice:
      "Only the target is whole. Resume it and keep the remnants paused. Do not run the move again, which would overwrite good copies with remnants.",
  },
  diverged: { stopped: "and neither side is whole", advice: "" },
};

const WAITING = "Waiting for clusterctl to finish a move or a backup";

const NONE_SAFE =
  "Resume neither side yet. Copy what the target lacks from the source, or from a backup, and compare again.";

function citeSide({ objects }: Move, role: "source" | "target", side: Cluster): Citation {
  const lacking = objects
    .filter((row) => row[role] === "absent" || row[role] === "deleting")
    .map(({ ref }) => `${ref.kind} ${ref.name}`);
  const holds =
    lacking.length === 0
      ? `holds all ${objects.length} objects`
      : `holds ${objects.length - lacking.length} of ${objects.length} objects, and lacks ${listNames(lacking)}`;
  return citeIn(side, `The ${role}, ${side.managementCluster}, ${holds}`);
}

function bothSides(move: Move): Detection {
  const { source, target, step, safe, lastProgress } = move;
  const [side = source] = safe;
  return {
    object: side,
    managementCluster: side.managementCluster,
    clusters: [source, target],
    since: lastProgress,
    lastProgress,
    waiting: WAITING,
    summary: `A move of ${side.name} stopped ${STEPS[step].stopped}; both sides are paused`,
    evidence: [citeSide(move, "target", target), citeSide(move, "source", source)],
    advice: safe.length > 0 ? STEPS[step].advice : NONE_SAFE,
    remedies: safe.length > 0 ? [offer("resume", side)] : [],
  };
}

function oneSide(cluster: Cluster, { role, faults, signs, lastProgress }: LoneSide): Detection {
  const isWhole = faults.length === 0;
  return {
    object: cluster,
    since: lastProgress,
    lastProgress,
    waiting: WAITING,
    summary: `A move of ${cluster.name} stopped, and left its ${role} paused${isWhole ? "" : " and incomplete"}`,
    evidence: [
      ...[...signs, ...faults.slice(0, 5), "No other side of the move is visible"].map((detail) =>
        cite(cluster, detail),
      ),
      ...citeMoveBlocks(cluster),
    ],
    advice: isWhole
      ? "This side is whole. Make sure that the other side is paused or gone, then resume this one."
      : "Do not resume this side: its controllers would replace or delete what it lacks. Find the other side, which should be whole.",
    remedies: [offer("resume", cluster)],
    blocks: [cluster],
  };
}

const shared = {
  id: "move-interrupted",
  severity: "critical",
  patience: MOVE_PATIENCE,
  explains: ["pause", "missing-reference", ...NEEDS_CONTROLLERS],
  freezes: true,
  tenantSummary: "A move of this cluster stopped, and left it paused",
  mayTellOfTwin: true,
} as const;

export const moveInterrupted = defineRule({
  ...shared,
  scope: "fleet",
  detect: (namesakes) => movesAmong(namesakes).map(bothSides),
});

/** The other management cluster is often not one that Refloat reads. */
export const moveInterruptedHere = defineRule({
  ...shared,
  scope: "cluster",
  detect(cluster) {
    const side = readLoneSide(cluster);
    return side ? [oneSide(cluster, side)] : [];
  },
});
