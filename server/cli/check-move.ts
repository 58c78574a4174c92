import type { Ask } from "@/lib/api/ask";
import type { MoveReadiness } from "@/lib/api/moves";
import { count, listNames } from "@/lib/api/words";
import { withAnswers } from "./ask";
import type { OutputOptions } from "./check";
import type { ClientOptions } from "./source-options";
import { paint, printable, printJson } from "./terminal";

export interface CheckMoveOptions extends ClientOptions, OutputOptions {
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
  return withAnswers(options, async (ask) => {
    const request = {
      managementCluster: await chooseSource(ask, options),
      namespace: options.namespace,
      target: options.to,
    };
    const readiness = await ask("/api/v1/moves/readiness", request);
    if (options.output === "json") printJson(readiness);
    else process.stdout.write(describe(readiness));
    return readiness.ready ? 0 : 1;
  });
}
