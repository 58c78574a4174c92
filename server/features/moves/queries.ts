import { z } from "zod";
import { pageInput } from "@/lib/api/filters";
import { moveFilter, moveReadiness, movesResult, readinessRequest } from "@/lib/api/moves";
import { clustersMatcher } from "@/lib/lists/labels";
import { matches, page } from "@/lib/lists/paging";
import { defineQuery } from "@/server/features/query";
import { describeMove, movesIn, toMoveRow } from "./moves";
import { namespaceRows, readinessOf } from "./readiness";
import { scopeMove, scopeReadiness } from "./scope";

const LEFT_BEHIND_SHOWN = 20;

export const moves = defineQuery({
  input: moveFilter.shape,
  viewInput: { ...pageInput(20), unfolded: z.string().max(100).optional() },
  compute({ diagnosis, scope }, input) {
    const isSelected = clustersMatcher(diagnosis, input.labelSelector);
    // Only a side in scope may match the filter, or filtering would reveal where the other side is.
    const matching = movesIn(diagnosis).filter(({ managementClusters, namespace, name }) =>
      managementClusters.some(
        (managementCluster) =>
          scope.sees(managementCluster, namespace) &&
          matches({ managementCluster, namespace }, input, "managementCluster", "namespace") &&
          isSelected([{ managementCluster, namespace, name }]),
      ),
    );
    const { rows, ...position } = page(matching, input);
    return { moves: rows.flatMap((move) => describeMove(diagnosis, move)), ...position };
  },
  scope: (result, { scope }) => ({ ...result, moves: result.moves.flatMap((move) => scopeMove(scope, move)) }),
  toView: ({ moves, ...position }, { unfolded }) => ({
    rows: moves.map((move) => toMoveRow(move, unfolded)),
    ...position,
  }),
  route: {
    path: "/api/v1/moves",
    operationId: "listMoves",
    summary: "Moves that are running or have stopped",
    result: movesResult,
    notReady: "None found so far, but a management cluster is still being read.",
  },
});

export const namespaces = defineQuery({
  input: moveFilter.shape,
  viewInput: pageInput(100),
  scope: "prefiltered",
  compute: ({ diagnosis }, input) => page(namespaceRows(diagnosis, input), input),
});

export const readiness = defineQuery({
  input: readinessRequest.shape,
  compute({ diagnosis }, input) {
    const readiness = readinessOf(diagnosis, input);
    return readiness ? { ...readiness, movedCount: readiness.moves.length } : null;
  },
  scope: (readiness, filter) => readiness && scopeReadiness(filter, readiness),
  toView(readiness) {
    if (!readiness) return null;
    const { moves: _moves, leftBehind, ...rest } = readiness;
    return { ...rest, leftBehind: leftBehind.slice(0, LEFT_BEHIND_SHOWN), leftBehindCount: leftBehind.length };
  },
  route: {
    path: "/api/v1/moves/readiness",
    operationId: "getMoveReadiness",
    summary: "What clusterctl move would take from a namespace, leave behind or refuse",
    result: moveReadiness,
    notReady: "A management cluster is still being read.",
    notFound: {
      summary: "The namespace has no cluster, or the target is not another management cluster",
      detail: "No cluster is visible there, or the target is not another management cluster.",
    },
  },
});
