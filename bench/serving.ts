// `refloat serve` as it runs in earnest: it sends alerts, and its metrics are scraped.
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import type { ApiServer } from "@/e2e/harness/api-server";
import { freePorts } from "@/e2e/harness/daemon";
import { startRefloat, type Refloat } from "@/e2e/harness/refloat";
import { DATA } from "./live-fleet";
import { BIN } from "./measure";

const SCRAPE_INTERVAL = 15_000;

export async function startServing(server: ApiServer): Promise<Refloat> {
  const receiver = createServer((request, response) => request.resume().on("end", () => response.end()));
  await once(receiver.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(receiver.address() as AddressInfo).port}`;
  const [port] = await freePorts(1);
  const config = join(DATA, "refloat.yaml");
  writeFileSync(config, JSON.stringify({ metrics: { port }, alerts: { receivers: [{ type: "alertmanager", url }] } }));

  const args = ["--kubeconfig", server.kubeconfig, "--config", config];
  const refloat = await startRefloat(args, { bin: BIN, cwd: process.cwd(), nodeFlags: [] });
  const scrape = async () => (await fetch(`http://127.0.0.1:${port}/metrics`)).text();
  const scraping = setInterval(() => void scrape(), SCRAPE_INTERVAL);
  return {
    ...refloat,
    stop(signal) {
      clearInterval(scraping);
      return refloat.stop(signal).finally(() => receiver.close());
    },
  };
}
