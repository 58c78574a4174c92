// The move-interrupted rule detects every move, running ones too. Only those on the requested page are read in full.
import { formatDuration } from "@/lib/api/duration";
import type { MoveReport, MoveSide } from "@/lib/api/moves";
import { compareText } from "@/lib/api/words";
import type { Cluster } from "@/lib/capi/model/cluster";
import { modelOf } from "@/lib/diagnosis/cluster-model";
import type { Fault } from "@/lib/diagnosis/fault";
import type { DiagnosisResults } from "@/lib/diagnosis/results";
import { displayName } from "@/lib/kube/identity";
import { optionalTimestamp } from "@/lib/kube/time";
import { faultsOf } from "@/lib/moves/completeness";
import { readLoneSide } from "@/lib/moves/lone-side";
import { readMove } from "@/lib/moves/move";
import { isReadable } from "@/lib/moves/presence";
import { IF_UNREADABLE, namesakesOf } from "@/lib/moves/twins";
import { moveInterrupted } from "@/lib/rules/move-interrupted";

const FAULTS_SHOWN = 3;
const OBJECTS_SHOWN = { folded: 6, unfolded: 120 };

function adviceWhile(state: MoveReport["state"], { advice, patience }: Fault): string {
  if (state === "stopped") return advice;
  return state === "running"
    ? `It may still be running. Resume neither side until it has taken no step for ${formatDuration(patience)}.`
    : `A side cannot be read in full, so the move may have gone further. Resume neither side yet. ${IF_UNREADABLE}.`;
}

interface DetectedMove {
  fault: Fault;
  namespace: string;
  name: string;
  managementClusters: string[];
  hasStopped: boolean;
}

/** The moves that the rule has detected: stopped ones first, then the oldest. */
export function movesIn(diagnosis: DiagnosisResults): DetectedMove[] {
  const all = diagnosis.unitsDetecting(moveInterrupted.id).flatMap((unit) =>
    unit.faults
      .filter(({ rule }) => rule === moveInterrupted.id)
      .map((fault) => ({
        fault,
        namespace: unit.namespace,
        name: unit.name,
        managementClusters: (unit.scope === "fleet" ? fault.clusters : [unit]).map((id) => id.managementCluster),
        hasStopped: unit.evaluation?.states.some((state) => state.isDue && state.fault.key === fault.key) ?? false,
      })),
  );
  // While one side cannot be read, the other is also detected as a move with one side. That duplicate is dropped.
  const placesOf = ({ managementClusters, namespace, name }: DetectedMove) =>
    managementClusters.map((managementCluster) => `${managementCluster}\n${namespace}/${name}`);
  const isPair = ({ managementClusters }: DetectedMove) => managementClusters.length > 1;
  const paired = new Set(all.filter(isPair).flatMap(placesOf));
  return all
    .filter((detected) => isPair(detected) || !placesOf(detected).some((place) => paired.has(place)))
    .sort(
      (a, b) =>
        Number(b.hasStopped) - Number(a.hasStopped) ||
        (a.fault.since ?? 0) - (b.fault.since ?? 0) ||
        compareText(a.fault.id, b.fault.id),
    );
}

type Row = MoveReport["objects"][number];

const isUnknown = ({ source, target }: Row): boolean => source === "unknown" || target === "unknown";

const differs = (row: Row): boolean => row.source !== row.target && !isUnknown(row);

type Comparison = Pick<MoveReport, "step" | "sides" | "objects"> & { isKnown: boolean };

function bothSides(first: Cluster, second: Cluster): Comparison {
  const move = readMove(first, second);
  const sides = (["source", "target"] as const).map((role): MoveSide => {
    const cluster = move[role];
    const { twins, unreadable } = namesakesOf(cluster);
    const mayHaveThirdCopy = twins.length > 1 || unreadable.length > 0;
    const ifWhole = mayHaveThirdCopy ? "whole" : "safe";
    return {
      role,
      managementCluster: cluster.managementCluster,
      verdict: move.safe.includes(cluster) ? ifWhole : "unsafe",
      faults: faultsOf(cluster).slice(0, FAULTS_SHOWN),
    };
  });
  const objects = move.objects.map(({ ref, source, target }) => ({ object: displayName(ref), source, target }));
  objects.sort((a, b) => Number(differs(b)) - Number(differs(a)) || Number(isUnknown(b)) - Number(isUnknown(a)));
  return { step: move.step, sides, objects, isKnown: move.isReadable && move.step !== undefined };
}

function oneSide(cluster: Cluster): Comparison | undefined {
  const side = readLoneSide(cluster);
  if (!side) return undefined;
  const { role, faults } = side;
  const { managementCluster } = cluster;
  const verdict = faults.length === 0 ? "whole" : "unsafe";
  const sides: MoveSide[] = [{ role, managementCluster, verdict, faults: faults.slice(0, FAULTS_SHOWN) }];
  return { sides, objects: [], isKnown: isReadable(cluster) };
}

/** Reads a move in full. Empty if it has ended since the rule last ran. */
export function describeMove(diagnosis: DiagnosisResults, detected: DetectedMove): MoveReport[] {
  const { fault, namespace, name, managementClusters, hasStopped } = detected;
  const clusters = managementClusters.flatMap(
    (managementCluster) => modelOf(diagnosis, { managementCluster, namespace, name }) ?? [],
  );
  const [first, second] = clusters;
  if (!first || clusters.length < managementClusters.length || clusters.some((side) => !side.isPausedWhole)) return [];
  const comparison = second ? bothSides(first, second) : oneSide(first);
  if (!comparison) return [];
  const { isKnown, ...compared } = comparison;
  const state = !isKnown ? "unknown" : hasStopped ? "stopped" : "running";
  // The rule offers it only where the guards will allow it.
  const mayResume = ({ managementCluster }: MoveSide) =>
    fault.remedies.length > 0 &&
    diagnosis.cluster({ managementCluster, namespace, name })?.summary?.state !== "unknown";
  return [
    {
      id: fault.id,
      managementCluster: first.managementCluster,
      namespace,
      name,
      state,
      lastProgressAt: optionalTimestamp(fault.since),
      advice: adviceWhile(state, fault),
      ...compared,
      sides: comparison.sides.map((side) =>
        state === "stopped" && (side.verdict === "unsafe" || mayResume(side))
          ? side
          : { ...side, verdict: "undecided" },
      ),
    },
  ];
}

/** A move with its first few objects, or with more if it is the one that is unfolded. */
export const toMoveRow = ({ objects, ...move }: MoveReport, unfoldedId?: string) => ({
  ...move,
  objects: objects.slice(0, OBJECTS_SHOWN[move.id === unfoldedId ? "unfolded" : "folded"]),
  objectCount: objects.length,
  differences: objects.filter(differs).length,
  /** How many objects a side cannot be checked for. */
  unknowns: objects.filter(isUnknown).length,
});
