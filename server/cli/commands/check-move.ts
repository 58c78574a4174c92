import { isMoveBlocked } from "@/lib/api/checks";
import type { MoveCheck, MoveReadiness } from "@/lib/api/moves";
import { count, listNames } from "@/lib/api/words";
import { withAnswers } from "@/server/cli/ask";
import type { ClientOptions } from "@/server/cli/options";
import { printable, printJson } from "@/server/cli/terminal";
import type { Ask } from "@/server/features/operations";
import type { OutputOptions } from "./check";
import { describeCheck, howToAccept, type GateOptions } from "./gate";

interface CheckMoveOptions extends ClientOptions, OutputOptions, GateOptions {
  namespace: string;
  from?: string;
  to?: string;
}

async function chooseSource(ask: Ask, { namespace, from, to }: CheckMoveOptions): Promise<string> {
  const { sources, unread } = await ask("/api/v1/check", { namespace });
  const names = sources.map(({ name }) => name);
  const unknown = [to, from].find((name) => name !== undefined && !names.includes(name));
  if (unknown !== undefined)
    throw new Error(`There is no management cluster called ${unknown}. The sources are ${listNames(names, 10)}.`);
  const candidates = sources.filter(({ name }) => name !== to && (from ?? name) === name);
  if (candidates.length === 0) throw new Error("The source and the target must be two management clusters");
  const holders = candidates.filter(({ clusters }) => clusters > 0).map(({ name }) => name);
  const [source, second] = holders;
  if (second) throw new Error(`${listNames(holders)} each have Clusters in ${namespace}. Choose one with --from.`);
  if (source) return source;
  const unreadable = unread.find(({ managementCluster }) => candidates.some(({ name }) => name === managementCluster));
  throw new Error(
    unreadable
      ? `${unreadable.managementCluster} cannot be read: ${unreadable.problem}`
      : `There is no Cluster in the namespace ${namespace}`,
  );
}

function verdictOf(readiness: MoveReadiness): string[] {
  const { ready, checks } = readiness;
  if (isMoveBlocked(readiness)) return ["Not ready to move."];
  if (!ready) return ["Not known to be ready: not all could be checked.", ...howToAccept(checks)];
  return [checks.some(({ result }) => result === "warning") ? "It can move, with warnings." : "Ready to move."];
}

function describe(readiness: MoveReadiness): string {
  const { managementCluster, namespace, target, checks, moves, leftBehind } = readiness;
  const staying = leftBehind.map(({ object, neededBy, reason }): MoveCheck => ({
    id: "left-behind",
    result: "failed",
    detail: `${object}${neededBy ? `, which ${neededBy} needs,` : ""} would stay: ${reason}`,
  }));
  const sawAll = checks.some(({ id, result }) => id === "readable" && result === "passed");
  if (sawAll && staying.length === 0)
    staying.push({ id: "left-behind", result: "passed", detail: "Found nothing needed that would be left behind" });
  return [
    printable(
      `A move of ${namespace} from ${managementCluster}${target ? ` to ${target}` : ""} would take ${count(moves.length, "object")}.`,
    ),
    ...[...checks, ...staying].map(describeCheck),
    ...verdictOf(readiness),
    "",
  ].join("\n");
}

export function checkMove(options: CheckMoveOptions): Promise<number> {
  return withAnswers(options, async (ask) => {
    const request = {
      managementCluster: await chooseSource(ask, options),
      namespace: options.namespace,
      target: options.to,
      allowUnchecked: options.allowUnchecked,
    };
    const readiness = await ask("/api/v1/moves/readiness", request);
    if (options.output === "json") printJson(readiness);
    else process.stdout.write(describe(readiness));
    if (isMoveBlocked(readiness)) return 1;
    return readiness.ready ? 0 : 2;
  });
}
