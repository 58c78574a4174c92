// One bounded reading of a workload cluster: GET requests to fixed paths, which follow no redirect.
import pLimit from "p-limit";
import { listAt, textAt } from "@/lib/kube/fields";
import { seconds } from "@/lib/kube/time";
import { matchingCostOf } from "@/lib/workloads/eviction";
import {
  LISTS,
  readDeprecatedApis,
  type ListName,
  type Workload,
  type WorkloadReading,
} from "@/lib/workloads/workload";
import { Deadline } from "../deadline";
import { ApiClient, parseReply } from "../live/client/api-client";
import { ApiError, asApiError } from "../live/client/api-error";
import type { ApiConnection } from "../live/connection";
import type { Lane } from "../source";

const MEGABYTE = 2 ** 20;

export const LIMITS = {
  /** The time allowed for the first answer, which shows that the cluster is there. */
  probe: seconds(5),
  reading: seconds(30),
  /** For a free lane, if someone is waiting. A confirmed remedy must not be written long after the click. */
  queue: seconds(20),
  replyBytes: 32 * MEGABYTE,
  totalBytes: 512 * MEGABYTE,
  /** The size of what is kept, as JSON. */
  keptBytes: 64 * MEGABYTE,
  objectsOfAKind: 50_000,
  /** See `matchingCostOf`. It allows 10,000 Pods and 500 ordinary budgets in one namespace. */
  matchingCost: 300_000_000,
};

const PAGE_SIZE = 500;
/** The probe asks for one Node, and this is more than etcd stores for one. */
const PROBE_BYTES = 2 * MEGABYTE;

/**
 * Waiting for a cluster that is dead costs only a socket, so many may do that at once. Listing Pods costs memory, so
 * few may. Someone who waits for one cluster has lanes of their own, and never queues behind a check of the fleet.
 */
const lanes = () => ({ probes: pLimit(64), readings: pLimit(4) });
const LANES = { fleet: lanes(), single: lanes() };

/** A tenant chooses the server, so nothing that it answers is repeated. */
function describeFailure(error: unknown, what: string): string {
  const { failure, status, message } = asApiError(error);
  if (failure === "unauthorized") return "its API server refuses the credentials";
  if (failure === "forbidden") return `the credentials may not read ${what}`;
  if (status) return `its API server answers HTTP ${status} for ${what}`;
  if (failure === "credentials") return "its credentials cannot be loaded";
  if (failure === "tls") return "its API server's certificate, or the client's, is not accepted";
  return failure === "unreachable" ? `its API server cannot be reached: ${message}` : message;
}

async function readAll(client: ApiClient, limits: typeof LIMITS): Promise<WorkloadReading> {
  const signal = Deadline.signal(limits.reading);
  const workload: Partial<Record<ListName, unknown[]>> = {};
  const unread: Workload["unread"] = {};
  const whyNot = (error: unknown, what: string) =>
    signal.aborted ? `reading it took more than ${limits.reading / 1000} s` : describeFailure(error, what);

  let [total, kept] = [0, 0];
  async function get(path: string, query = {}, accept = "application/json"): Promise<string> {
    const maxBytes = Math.min(limits.replyBytes, limits.totalBytes - total);
    const bytes = await client.bytes({ path, query, headers: { accept }, deadline: limits.reading, maxBytes, signal });
    total += bytes.length;
    return bytes.toString();
  }

  async function list(path: string, read: (raw: unknown) => unknown, what: string): Promise<unknown[]> {
    const items: unknown[] = [];
    let next: string | undefined;
    do {
      const page = parseReply(await get(path, { limit: PAGE_SIZE, continue: next }));
      // Some other JSON must not pass for a cluster without budgets.
      if (!textAt(page, "kind")?.endsWith("List")) throw new ApiError("error", `the answer for ${what} is not a list`);
      const found = listAt(page, "items");
      if (items.length + found.length > limits.objectsOfAKind)
        throw new ApiError("error", `it has more than ${limits.objectsOfAKind} ${what}`);
      const trimmed = found.map((item) => read(item));
      if ((kept += JSON.stringify(trimmed).length) > limits.keptBytes)
        throw new ApiError("error", `its ${what} are too large`);
      items.push(...trimmed);
      next = textAt(page, "metadata.continue");
    } while (next);
    return items;
  }

  for (const name of Object.keys(LISTS) as ListName[]) {
    const { path, read } = LISTS[name];
    const what = path.slice(path.lastIndexOf("/") + 1);
    try {
      workload[name] = await list(path, read, what);
    } catch (error) {
      if (!("optional" in LISTS[name])) return { problem: whyNot(error, what) };
      [workload[name], unread[name]] = [[], whyNot(error, what)];
    }
  }
  const metrics = await get("/metrics", {}, "text/plain").catch((error: unknown) => {
    unread.metrics = whyNot(error, "/metrics");
    return "";
  });
  const whole = { ...workload, unread, deprecatedApis: readDeprecatedApis(metrics) } as Workload;
  return matchingCostOf(whole) > limits.matchingCost
    ? { problem: "one of its namespaces has too many Pods and budgets" }
    : { workload: whole };
}

/** `connect` gives the connection, or the reason why there is none. It is called only when this cluster's turn comes. */
export async function readWorkload(
  connect: () => Promise<ApiConnection | string>,
  lane: Lane,
  limits = LIMITS,
): Promise<WorkloadReading> {
  const { probes, readings } = LANES[lane];
  const startBy = performance.now() + (lane === "single" ? limits.queue : Infinity);
  const client = await probes(async () => {
    const connection = await connect();
    if (typeof connection === "string") return connection;
    const opened = new ApiClient(connection, limits.reading);
    try {
      await opened.bytes({
        path: LISTS.nodes.path,
        query: { limit: 1 },
        deadline: limits.probe,
        maxBytes: Math.min(PROBE_BYTES, limits.replyBytes),
      });
      return opened;
    } catch (error) {
      opened.close();
      return describeFailure(error, "nodes");
    }
  });
  if (typeof client === "string") return { problem: client };
  const read = () =>
    performance.now() > startBy ? { problem: "too many other clusters are being read" } : readAll(client, limits);
  return readings(read).finally(() => client.close());
}
