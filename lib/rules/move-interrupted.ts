import { listNames } from "@/lib/api/words";
import { kindsOf } from "@/lib/capi/analysis/cluster-kinds";
import { kindsFrozenBy, outagesIn } from "@/lib/capi/management/outages";
import type { Cluster } from "@/lib/capi/model/cluster";
import { sameKind } from "@/lib/kube/identity";
import { missingSecrets } from "@/lib/moves/completeness";
import { readLoneSide, type LoneSide } from "@/lib/moves/lone-side";
import { MOVE_PATIENCE, movesAmong, type Move, type MoveStep } from "@/lib/moves/move";
import type { Presence } from "@/lib/moves/presence";
import { isResumable, whyNotYet } from "@/lib/moves/resumable";
import { IF_UNREADABLE } from "@/lib/moves/twins";
import { NEEDS_CONTROLLERS } from "./categories";
import { cite, citeIn, defineRule, offer, type Citation, type Detection } from "./rule";
import { citeMoveBlocks } from "./wording";

const STEPS: Record<MoveStep, { stopped: string; advice: string }> = {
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
      "Only the target is whole. Resume it and keep the leftover paused. Do not run the move again, which would overwrite good copies with the leftover.",
  },
  diverged: { stopped: "and neither side is whole", advice: "" },
};

const WAITING = "Waiting for clusterctl to finish a move or a backup";

const NONE_SAFE =
  "Resume neither side yet. Copy what the target lacks from the source, or from a backup, and compare again.";
const NOT_COMPARED = `Resume neither side yet. Refloat cannot read all of one side, so it cannot compare them. ${IF_UNREADABLE}.`;
const PROVIDER_DOWN =
  "Resume neither side yet. A provider is down on the side that is whole, so bring that back first.";
const THIRD_COPY = "Resume neither side. A third management cluster has a copy that runs, or that differs from these.";
const WITHOUT_SECRETS = "Refloat cannot see the Secrets of both sides, so check those yourself.";

function citeSide({ objects }: Move, role: "source" | "target", side: Cluster): Citation {
  const named = (...presences: Presence[]) =>
    objects.filter((row) => presences.includes(row[role])).map(({ ref }) => `${ref.kind} ${ref.name}`);
  const [held, lacking, unknown] = [named("present"), named("absent", "deleting"), named("unknown")];
  const clauses = [
    held.length === objects.length
      ? `holds all ${held.length} objects`
      : `holds ${held.length} of ${objects.length} objects`,
    ...(lacking.length > 0 ? [`lacks ${listNames(lacking)}`] : []),
    ...(unknown.length > 0 ? [`cannot be checked for ${listNames(unknown)}`] : []),
  ];
  return citeIn(side, `The ${role}, ${side.managementCluster}, ${clauses.join(", and ")}`);
}

/** Its state is then unknown, which the guards refuse. A rule of fleet scope is not told a cluster's state. */
const hasProviderDown = (cluster: Cluster): boolean =>
  outagesIn(cluster.reader)
    .flatMap(kindsFrozenBy)
    .filter(({ namespace = cluster.namespace }) => namespace === cluster.namespace)
    .some((kind) => kindsOf(cluster).some((own) => sameKind(own, kind)));

function adviceOn({ source, target, step, isReadable, safe }: Move, resumable: Cluster | undefined): string {
  if (!step || !isReadable) return NOT_COMPARED;
  if (safe.length === 0) return NONE_SAFE;
  if (!resumable) return whyNotYet(source) ?? (safe.some(isResumable) ? PROVIDER_DOWN : THIRD_COPY);
  const seesSecrets = [source, target].every((side) => missingSecrets(side) !== undefined);
  return seesSecrets ? STEPS[step].advice : `${STEPS[step].advice} ${WITHOUT_SECRETS}`;
}

function bothSides(move: Move): Detection {
  const { source, target, step, isReadable, safe, lastProgress } = move;
  const resumable = isReadable ? safe.find((side) => isResumable(side) && !hasProviderDown(side)) : undefined;
  const side = resumable ?? safe[0] ?? source;
  return {
    object: side,
    managementCluster: side.managementCluster,
    clusters: [source, target],
    since: lastProgress,
    lastProgress,
    waiting: WAITING,
    summary: `A move of ${side.name} stopped ${step ? STEPS[step].stopped : "at an unknown step"}; both sides are paused`,
    evidence: [citeSide(move, "target", target), citeSide(move, "source", source)],
    advice: adviceOn(move, resumable),
    remedies: resumable ? [offer("resume", resumable)] : [],
  };
}

const ONE_SIDE = {
  resumable: "This side is whole. Make sure that the other side is paused or gone, then resume this one.",
  hasNamesake:
    "Do not resume this side yet. Another management cluster has a cluster of this name that may be a copy, and differs from it.",
  incomplete:
    "Do not resume this side: its controllers would replace or delete what it lacks. Find the other side, which should be whole.",
};

function oneSide(cluster: Cluster, { role, faults, signs, lastProgress }: LoneSide): Detection {
  const isWhole = faults.length === 0;
  const canResume = isResumable(cluster);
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
    advice: canResume
      ? ONE_SIDE.resumable
      : isWhole
        ? (whyNotYet(cluster) ?? ONE_SIDE.hasNamesake)
        : ONE_SIDE.incomplete,
    remedies: canResume ? [offer("resume", cluster)] : [],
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
