import { get, type IncomingMessage } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import type { ApiServer } from "@/e2e/harness/api-server";
import type { Refloat } from "@/e2e/harness/refloat";
import { startChurn } from "./churn";
import { SITE } from "./live-fleet";
import { atMost, megabytesOf, type Row } from "./measure";

const STREAMS = 200;

/** By the API server's own count: lists and gets of Cluster API's kinds, and the watches that are open on them. */
async function readsOf(server: ApiServer): Promise<number> {
  const lines = (await server.request<string>("GET", "/metrics"))
    .split("\n")
    .filter((line) => line.includes("cluster.x-k8s.io"));
  const counted = lines.filter((line) =>
    /^apiserver_request_total.*verb="(GET|LIST)"|^apiserver_longrunning_requests/.test(line),
  );
  return counted.reduce((sum, line) => sum + Number(line.split(" ").at(-1)), 0);
}

export async function measureStreams(server: ApiServer, { url, pid }: Refloat, clusters: number): Promise<Row[]> {
  // The churn changes this Machine, so these streams have something to send.
  const views = [
    { view: "fleet" },
    { view: "triage", limit: 30 },
    { view: "cluster", managementCluster: SITE, namespace: "team-0", name: `${SITE}-1` },
  ];
  const query = views.map((view) => `view=${encodeURIComponent(JSON.stringify(view))}`).join("&");
  const open = () =>
    new Promise<IncomingMessage>((resolve) => get(`${url}/api/v1/stream?${query}`, { agent: false }, resolve));
  const [reads, megabytes] = [await readsOf(server), megabytesOf(pid)];
  const streams = await Promise.all(Array.from({ length: STREAMS }, open));
  if (streams.some(({ statusCode }) => statusCode !== 200)) throw new Error("A stream was refused");
  // Every other one never reads.
  for (const stream of streams.filter((_, index) => index % 2 === 0)) stream.resume();
  const stopChurn = startChurn(server, Math.min(clusters, 3));
  await sleep(20_000);
  stopChurn();
  const rows = [
    atMost(
      `Extra reads of the API server with ${STREAMS} streams open`,
      (await readsOf(server)) - reads,
      "requests",
      0,
    ),
    atMost("RSS that they add in 20 s of churn, half of them stalled", megabytesOf(pid) - megabytes, "MB", 100),
  ];
  for (const stream of streams) stream.destroy();
  return rows;
}
