import type { MoveReadiness } from "@/lib/api/moves";
import { count, listNames } from "@/lib/api/words";
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import { CLUSTER } from "@/lib/capi/names";
import { moveReadiness } from "@/lib/moves/readiness";
import type { Fleet } from "@/server/fleet/fleet";
import type { OutputOptions } from "./check";
import { withSyncedFleet } from "./open-fleet";
import type { SourceOptions } from "./source-options";
import { paint, printable, printJson } from "./terminal";

export interface CheckMoveOptions extends SourceOptions, OutputOptions {
  namespace: string;
  from?: string;
  to?: string;
}

export const MARKS = {
  passed: ["green", "ok"],
  failed: ["red", "FAILED"],
  warning: ["yellow", "warning"],
  "not-checked": ["yellow", "unchecked"],
} as const;

function readerNamed(fleet: Fleet, name: string): CacheReader {
  const reader = fleet.diagnosis.reader(name);
  if (!reader)
    throw new Error(
      `There is no management cluster called ${name}. The sources are ${listNames(
        fleet.sources.map((source) => source.name),
        10,
      )}.`,
    );
  return reader;
}

function chooseSource(fleet: Fleet, { namespace, from, to }: CheckMoveOptions): CacheReader {
  const candidates = (from === undefined ? fleet.sources.map(({ name }) => name) : [from])
    .filter((name) => name !== to)
    .map((name) => readerNamed(fleet, name));
  if (candidates.length === 0) throw new Error("The source and the target must be two management clusters");
  const holders = candidates.filter((reader) =>
    reader.ofKind(CLUSTER).some(({ metadata }) => metadata.namespace === namespace),
  );
  const unreadable = candidates.find((reader) => reader.visibility(CLUSTER, namespace) === "unreadable");
  const [source, second] = holders;
  if (second)
    throw new Error(
      `${listNames(holders.map(({ managementCluster }) => managementCluster))} each have Clusters in ${namespace}. Choose one with --from.`,
    );
  if (source) return source;
  const problem = unreadable && (unreadable.syncStatus.problem ?? unreadable.syncStatusOf(CLUSTER, namespace)?.problem);
  throw new Error(
    unreadable
      ? `${unreadable.managementCluster} cannot be read: ${problem?.message}`
      : `There is no Cluster in the namespace ${namespace}`,
  );
}

function verdictOf(ready: boolean, checks: MoveReadiness["checks"]): string {
  if (!ready) return "Not ready to move.";
  if (checks.some(({ result }) => result === "not-checked")) return "No obstacle found, but not all could be checked.";
  return checks.some(({ result }) => result === "warning") ? "It can move, with warnings." : "Ready to move.";
}

function describe({ managementCluster, namespace, target, ready, checks, moves, leftBehind }: MoveReadiness): string {
  const line = (result: keyof typeof MARKS, text: string) =>
    `  ${paint(MARKS[result][0], MARKS[result][1].padEnd(9))} ${printable(text)}`;
  return [
    printable(
      `A move of ${namespace} from ${managementCluster}${target ? ` to ${target}` : ""} would take ${count(moves.length, "object")}.`,
    ),
    ...checks.map(({ result, detail }) => line(result, detail)),
    ...leftBehind.map(({ object, neededBy, reason }) =>
      line("failed", `${object}${neededBy ? `, which ${neededBy} needs,` : ""} would stay: ${reason}`),
    ),
    ...(leftBehind.length === 0 ? [line("passed", "Found nothing needed that would be left behind")] : []),
    verdictOf(ready, checks),
    "",
  ].join("\n");
}

export function checkMove(options: CheckMoveOptions): Promise<number> {
  return withSyncedFleet(options, ({ fleet }) => {
    const target = options.to === undefined ? undefined : readerNamed(fleet, options.to);
    const readiness = moveReadiness(chooseSource(fleet, options), options.namespace, target);
    if (options.output === "json") printJson(readiness);
    else process.stdout.write(describe(readiness));
    return readiness.ready ? 0 : 1;
  });
}
