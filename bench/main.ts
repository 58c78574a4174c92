import { cpus, loadavg, totalmem } from "node:os";
import { parseArgs } from "node:util";
import { chromium } from "@playwright/test";
import type { ApiServer } from "@/e2e/harness/api-server";
import { launchOptions } from "@/e2e/harness/browser";
import { measureDump } from "./dump";
import { measureGrowth } from "./growth";
import { measureHistory } from "./history";
import { measureInMemory, measureStorm } from "./in-memory";
import { measureLatency } from "./latency";
import { openLiveFleet } from "./live-fleet";
import type { Row } from "./measure";
import { measureMemory } from "./memory";
import { measurePages } from "./pages";
import { startServing } from "./serving";
import { measurePlan, measureStartup } from "./startup";
import { measureStreams } from "./streams";

const SERVED = ["pages", "latency", "memory", "streams", "plan"];
const PARTS = ["dump", "growth", "in-memory", "storm", "history", "startup", ...SERVED];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { clusters: { type: "string", default: "1000" }, minutes: { type: "string", default: "10" } },
});
const [clusters, minutes] = [Number(values.clusters), Number(values.minutes)];
if (!(clusters >= 100 && clusters % 100 === 0 && minutes > 0) || positionals.some((part) => !PARTS.includes(part))) {
  console.error(`Usage: npm run bench -- [--clusters HUNDREDS] [--minutes N] [${PARTS.join(" ")}]`);
  process.exit(2);
}

const isWanted = (...parts: string[]) => positionals.length === 0 || parts.some((part) => positionals.includes(part));

async function report(part: string, measure: () => Promise<Row[]>): Promise<void> {
  if (!isWanted(part)) return;
  for (const { measure: what, result, target, met } of await measure())
    console.log(`| ${what} | ${result} | ${target} | ${met ? "met" : "**missed**"} |`);
}

async function measureServing(server: ApiServer): Promise<void> {
  const refloat = await startServing(server);
  const browser = await chromium.launch(launchOptions());
  try {
    await report("pages", () => measurePages(browser, refloat.url));
    // It stays open, so that the memory is that of a server with someone watching.
    const page = await browser.newPage();
    await report("latency", () => measureLatency(server, page, refloat.url, clusters));
    await page.goto(refloat.url);
    await report("memory", () => measureMemory(server, refloat, clusters, minutes));
    await report("streams", () => measureStreams(server, refloat, clusters));
    await report("plan", () => measurePlan(server, refloat.url, clusters));
  } finally {
    await Promise.all([browser.close(), refloat.stop()]);
  }
}

console.log(
  `${cpus().length} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GB, Node ${process.version}, load ${loadavg()[0]?.toFixed(1)}\n`,
);
console.log("| Measure | Result | Target | |\n| --- | --- | --- | --- |");
await report("dump", () => measureDump(clusters));
await report("growth", measureGrowth);
await report("in-memory", () => measureInMemory(clusters));
await report("storm", () => measureStorm(clusters));
await report("history", () => measureHistory(clusters));
if (isWanted("startup", ...SERVED)) {
  const server = await openLiveFleet(clusters);
  try {
    await report("startup", () => measureStartup(server));
    if (isWanted(...SERVED)) await measureServing(server);
  } finally {
    await server.stop();
  }
}
