import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { startApiServer, type ApiServer } from "@/e2e/harness/api-server";
import { benchCluster, benchProviders } from "./fleet";

export const SITE = "live";
export const DATA = ".bench/data";

const BATCH = 10;

/** A real API server that holds the fleet. Loading takes minutes, so its data is kept for the next run of that size. */
export async function openLiveFleet(clusters: number): Promise<ApiServer> {
  const folder = join(DATA, `etcd-${clusters}`);
  const loaded = `${folder}.loaded`;
  if (!existsSync(loaded)) rmSync(folder, { recursive: true, force: true });
  mkdirSync(DATA, { recursive: true });
  const server = await startApiServer(SITE, folder);
  if (existsSync(loaded)) return server;

  const now = Date.now();
  await server.installUpstreamCrds("v1beta2");
  await server.load(benchProviders(now).flatMap(({ objects }) => objects));
  for (let start = 0; start < clusters; start += BATCH) {
    const indexes = Array.from({ length: Math.min(BATCH, clusters - start) }, (_, offset) => start + offset);
    await server.load(indexes.flatMap((index) => benchCluster(index, SITE, now).objects));
    if (start % 100 === 0) console.error(`Loaded ${start + indexes.length} of ${clusters} clusters`);
  }
  writeFileSync(loaded, "");
  return server;
}
