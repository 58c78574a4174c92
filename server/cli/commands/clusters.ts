import type { ClusterId, ClusterSummary } from "@/lib/api/clusters";
import type { WaveCluster, WaveResult } from "@/lib/api/rollouts";
import { WAVE_STATES } from "@/lib/api/vocabulary";
import { count, truncate } from "@/lib/api/words";
import { askUntilRead, withAnswers } from "@/server/cli/ask";
import { clusterFilterOf, type ClientOptions, type ClusterFilterOptions } from "@/server/cli/options";
import { printable, printJson } from "@/server/cli/terminal";
import { clustersCsv, waveCsv } from "@/server/features/clusters/csv";
import type { GateOptions } from "./gate";

interface ClustersOptions extends ClientOptions, ClusterFilterOptions, GateOptions {
  to?: string;
  output: "text" | "json" | "csv";
}

type Columns<Row> = Record<string, (row: Row) => string | undefined>;

/** As kubectl prints one: three spaces between the columns, and no cell empty, so that awk finds each. */
function tableOf<Row>(rows: readonly Row[], columns: Columns<Row>): string {
  if (rows.length === 0) return "";
  const cellsOf = (row: Row) =>
    Object.values(columns).map((cell) => printable(cell(row) || "<none>").replaceAll("\n", " "));
  const titles = Object.keys(columns);
  const lines = [titles, ...rows.map(cellsOf)];
  const widths = titles.map((_, index) => lines.reduce((most, line) => Math.max(most, line[index]?.length ?? 0), 0));
  const pad = (line: string[]) => line.map((cell, index) => cell.padEnd(widths[index] ?? 0)).join("   ");
  return lines.map((line) => `${pad(line).trimEnd()}\n`).join("");
}

const LONGEST_REASON = 200;

type Listed = ClusterId & Pick<ClusterSummary, "version" | "workerVersion" | "reason" | "dueAt"> & { state: string };

const FIRST_COLUMNS: Columns<Listed> = {
  "MANAGED-BY": ({ managementCluster }) => managementCluster,
  NAMESPACE: ({ namespace }) => namespace,
  NAME: ({ name }) => name,
  STATE: ({ state }) => state,
  VERSION: ({ version }) => version,
  "OLD-WORKERS": ({ workerVersion }) => workerVersion,
};

const reasonOf = ({ reason = "", dueAt }: Listed): string =>
  `${truncate(reason, LONGEST_REASON)}${dueAt ? `. Pages at ${dueAt}` : ""}`;

const readyOf = (replicas: ClusterSummary["controlPlane"]) => replicas && `${replicas.ready}/${replicas.desired}`;

const FLEET_COLUMNS: Columns<ClusterSummary> = {
  ...FIRST_COLUMNS,
  "CONTROL-PLANE": ({ controlPlane }) => readyOf(controlPlane),
  WORKERS: ({ workers }) => readyOf(workers),
  REASON: reasonOf,
};

const WAVE_COLUMNS: Columns<WaveCluster> = {
  ...FIRST_COLUMNS,
  "NODES-DONE": ({ nodes, nodesDone }) => (nodes > 0 ? `${nodesDone}/${nodes}` : undefined),
  REASON: reasonOf,
};

/** What the table cannot hold. It goes to standard error, so that a pipe gets only rows. */
function notesOn({ to, total, states, cannotSee, clusters }: WaveResult): string[] {
  const others = WAVE_STATES.filter((state) => state !== "done" && states[state] > 0);
  const [readAt] = clusters.flatMap(({ workloadReadAt }) => workloadReadAt ?? []).sort();
  return [
    "",
    ...(cannotSee.length > 0 ? ["Not visible to Refloat, and so not checked:"] : []),
    ...cannotSee.map((line) => `  ${line}`),
    ...(readAt ? [`Workloads were read at ${readAt} or later.`] : []),
    [`${states.done} of ${count(total, "cluster")} done for ${to}`, ...others.map((it) => `${states[it]} ${it}`)].join(
      ", ",
    ),
  ];
}

export function clusters(options: ClustersOptions): Promise<number> {
  const { to, allowUnchecked, output } = options;
  if (allowUnchecked !== undefined && to === undefined) throw new Error("--allow-unchecked needs --to");
  const filter = clusterFilterOf(options);
  const note = (line: string) => process.stderr.write(`${printable(line)}\n`);

  return withAnswers(options, async (ask) => {
    const result =
      to === undefined
        ? await ask("/api/v1/clusters", { ...filter, sort: "name" })
        : await askUntilRead(() => ask("/api/v1/upgrades/wave", { ...filter, to, allowUnchecked }));
    const isWave = "cannotSee" in result;
    if (output === "json") printJson(result);
    else if (output === "csv") process.stdout.write(isWave ? waveCsv(result) : clustersCsv(result.clusters));
    else {
      process.stdout.write(isWave ? tableOf(result.clusters, WAVE_COLUMNS) : tableOf(result.clusters, FLEET_COLUMNS));
      if (isWave && result.total > 0) notesOn(result).forEach(note);
    }
    if (result.total === 0) note("No cluster matches.");
    for (const { managementCluster, problem } of result.unread)
      note(`${managementCluster} may have more clusters: ${problem}.`);
    return result.unread.length > 0 ? 2 : 0;
  });
}
