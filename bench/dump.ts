import { mkdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { benchObjects, type Shape } from "./fleet";
import { DATA } from "./live-fleet";
import { BIN, childScript, ratio, sideBySide, wallTime, type Row } from "./measure";

export function writeDump(name: string, objects: Iterable<object>): string {
  const file = join(DATA, `${name}.json`);
  mkdirSync(DATA, { recursive: true });
  writeFileSync(file, JSON.stringify({ apiVersion: "v1", kind: "List", items: [...objects] }));
  return file;
}

export const checkOf = (file: string) => () =>
  wallTime(process.execPath, [BIN, "check", "--snapshot", file, "--output", "json"]);

async function measureShape(clusters: number, shape: Shape): Promise<Row[]> {
  const fleetOf = (size: number) => writeDump(`dump-${shape}-${size}`, benchObjects(size, "dump", Date.now(), shape));
  const [large, small] = [fleetOf(clusters), fleetOf(clusters / 10)];
  const parse = () => wallTime(process.execPath, [childScript("parse-file"), large]);
  const [ours = NaN, bare = NaN, tenth = NaN] = await sideBySide(checkOf(large), parse, checkOf(small));
  const size = Math.round(statSync(large).size / 1e6);
  return [
    ratio(`\`check\` on ${size} MB of ${shape} objects, against reading and parsing them`, [ours, bare], "s", 3),
    ratio("The same, against a tenth of the clusters", [ours, tenth], "s", 12),
  ];
}

async function measureUpgradeCheck(clusters: number): Promise<Row> {
  const file = writeDump(`dump-small-${clusters}`, benchObjects(clusters, "dump", Date.now(), "small"));
  const args = [BIN, "check-upgrade", "--to", "v1.34.3", "--snapshot", file, "--output", "json"];
  const [ours = NaN, check = NaN] = await sideBySide(() => wallTime(process.execPath, args), checkOf(file));
  return ratio("`check-upgrade` on the small objects, against `check`", [ours, check], "s", 1.5);
}

export const measureDump = async (clusters: number): Promise<Row[]> => [
  ...(await measureShape(clusters, "padded")),
  ...(await measureShape(clusters, "small")),
  await measureUpgradeCheck(clusters),
];
