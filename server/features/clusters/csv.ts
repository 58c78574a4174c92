import { stringify } from "csv-stringify/sync";
import type { ClusterSummary } from "@/lib/api/clusters";
import type { WaveResult } from "@/lib/api/rollouts";

/** A spreadsheet would turn a cluster named 007 into 7, and one named mar-1 into a date. */
const NUMBER_OR_DATE = /^(?:\d[\d.e-]*|(?:jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)-?\d+)$/i;

/** The library guards the start of a cell. Where semicolons separate the columns, each one starts a cell too. */
const FORMULA_AFTER_SEMICOLON = /;(?=[\s"]*[=+@-])/g;

function asText(value: string): string {
  const text = value
    .replace(/[\p{Cc}\p{Bidi_Control}]/gu, " ")
    .replace(FORMULA_AFTER_SEMICOLON, ";'")
    .trim();
  return NUMBER_OR_DATE.test(text) ? `'${text}` : text;
}

const csvOf = (rows: object[], columns: string[]): string =>
  stringify(rows, { columns, header: true, escape_formulas: true, cast: { string: asText } });

const PLACE = ["managementCluster", "namespace", "name"];

export const clustersCsv = (clusters: ClusterSummary[]): string =>
  csvOf(clusters, [
    ...PLACE,
    ...["state", "version", "targetVersion", "workerVersion"],
    ...["controlPlane.ready", "controlPlane.desired", "workers.ready", "workers.desired"],
    ...["since", "dueAt", "reason"],
  ]);

export const waveCsv = ({ to, clusters }: WaveResult): string =>
  csvOf(
    clusters.map((cluster) => ({ ...cluster, to })),
    [
      ...PLACE,
      ...["state", "to", "version", "workerVersion", "nodesDone", "nodes"],
      ...["startedAt", "estimate.expectedAt", "endedAt", "dueAt", "reason"],
    ],
  );
