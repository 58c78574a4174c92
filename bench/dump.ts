import { mkdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { benchObjects } from "./fleet";
import { DATA } from "./live-fleet";
import { BIN, childScript, ratio, sideBySide, wallTime, type Row } from "./measure";

function writeDump(clusters: number): string {
  const file = join(DATA, `dump-${clusters}.json`);
  mkdirSync(DATA, { recursive: true });
  writeFileSync(
    file,
    JSON.stringify({ apiVersion: "v1", kind: "List", items: [...benchObjects(clusters, "dump", Date.now())] }),
  );
  return file;
}

export async function measureDump(clusters: number): Promise<Row[]> {
  const [large, small] = [writeDump(clusters), writeDump(clusters / 10)];
  const check = (file: string) => () =>
    wallTime(process.execPath, [BIN, "check", "--snapshot", file, "--output", "json"]);
  const [ours = NaN, bare = NaN, tenth = NaN] = await sideBySide(
    check(large),
    () => wallTime(process.execPath, [childScript("parse-file"), large]),
    check(small),
  );
  return [
    ratio(
      `\`check\` on a ${Math.round(statSync(large).size / 1e6)} MB dump, against reading and parsing it`,
      [ours, bare],
      "s",
      3,
    ),
    ratio("The same, against a tenth of the clusters", [ours, tenth], "s", 12),
  ];
}
