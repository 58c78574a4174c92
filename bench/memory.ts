import { setTimeout as sleep } from "node:timers/promises";
import type { ApiServer } from "@/e2e/harness/api-server";
import type { Refloat } from "@/e2e/harness/refloat";
import { startChurn } from "./churn";
import { atMost, megabytesOf, percentile, type Row } from "./measure";

const SAMPLES = 60;

/** Garbage collection makes RSS a saw, so quarters of the run are compared by their medians. */
export async function measureMemory(
  server: ApiServer,
  { pid }: Refloat,
  clusters: number,
  minutes: number,
): Promise<Row[]> {
  const stopChurn = startChurn(server, clusters);
  const samples: number[] = [];
  while (samples.length < SAMPLES) {
    await sleep((minutes * 60_000) / SAMPLES);
    samples.push(megabytesOf(pid));
  }
  const rate = stopChurn();
  const [first, last] = [samples.slice(0, SAMPLES / 4), samples.slice(-SAMPLES / 4)].map((quarter) =>
    percentile(quarter, 0.5),
  );
  return [
    atMost(`Server RSS after ${minutes} min of ${rate} writes a second`, last ?? NaN, "MB", 330),
    atMost("Its growth from the first quarter of that to the last", (last ?? NaN) - (first ?? NaN), "MB", 25),
  ];
}
