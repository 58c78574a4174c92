import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";

export const BIN = "bin/refloat.js";

/** One line of the report. */
export interface Row {
  measure: string;
  result: string;
  target: string;
  met: boolean;
}

export const childScript = (name: string): string => join(import.meta.dirname, "child", `${name}.js`);

/** Seconds from start to exit, with the output thrown away. Exit status 1 only means that there were findings. */
export async function wallTime(program: string, args: string[]): Promise<number> {
  const start = performance.now();
  const [status] = (await once(spawn(program, args, { stdio: ["ignore", "ignore", "inherit"] }), "exit")) as [number];
  if (status > 1) throw new Error(`${program} ${args.join(" ")} ended with ${status}`);
  return (performance.now() - start) / 1000;
}

/** Runs a script in a process of its own, so that no measurement inherits another's heap. */
export async function inChild<Result>(name: string, ...args: (string | number)[]): Promise<Result> {
  const child = spawn(process.execPath, [childScript(name), ...args.map(String)], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  return JSON.parse(await text(child.stdout)) as Result;
}

export const percentile = (values: readonly number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? NaN;

/** The medians of three rounds. The contenders take turns, so that a busy moment hits them alike. */
export async function sideBySide(...contenders: (() => Promise<number>)[]): Promise<number[]> {
  const results = contenders.map((): number[] => []);
  for (let round = 0; round < 3; round++) {
    for (const [index, contender] of contenders.entries()) results[index]?.push(await contender());
  }
  return results.map((values) => percentile(values, 0.5));
}

export const megabytesOf = (pid: number): number =>
  Math.round(Number(execFileSync("ps", ["-o", "rss=", "-p", String(pid)])) / 1024);

export function ratio(measure: string, [ours = NaN, theirs = NaN]: number[], unit: string, most: number): Row {
  const result = `${(ours / theirs).toFixed(2)} × (${ours.toFixed(2)} against ${theirs.toFixed(2)} ${unit})`;
  return { measure, result, target: `at most ${Number(most.toFixed(3))} ×`, met: ours / theirs <= most };
}

export const atMost = (measure: string, value: number, unit: string, most: number): Row => ({
  measure,
  result: `${Math.round(value)} ${unit}`,
  target: `at most ${most} ${unit}`,
  met: value <= most,
});
