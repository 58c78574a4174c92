// For unit tests: the two sides of a move, after it was recovered or while one of them cannot be read.
import type { ObjectCache } from "@/lib/capi/cache/object-cache";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import { interruptMove } from "@/lib/demo/incidents/moves";
import type { Release } from "@/lib/demo/kinds";
import { addMachine } from "@/lib/demo/machine";
import type { KindSyncStatus, ReadProblem } from "@/lib/kube/sync-status";
import { hours } from "@/lib/kube/time";

/** A move that stopped 5 hours ago. Its safe side was resumed, and has replaced a worker since. */
export function recoverMove(release: Release, step: "creating" | "deleting") {
  const stopped = buildCluster({ release });
  const copy = interruptMove(stopped, step, hours(5));
  const live = buildCluster(step === "creating" ? { release } : { release, age: hours(5) });
  const { machine, infrastructure, server, bootstrap } = live.worker();
  addMachine(live, live.machineSet, { age: hours(1) });
  live.remove(machine, infrastructure, server, bootstrap, live.find("Secret", machine.metadata.name));
  const leftover = step === "creating" ? copy : stopped;
  return { live, leftover };
}

/** Makes one kind unreadable, or the whole management cluster. Without `lastReadAt` it was never read. */
export function failReads(cache: ObjectCache, { kind, lastReadAt }: { kind?: string; lastReadAt?: number }): string[] {
  const problem: ReadProblem = { cause: "unreachable", message: "connection refused", since: NOW, lastReadAt };
  const kinds = cache.syncStatus.kinds.map((status): KindSyncStatus =>
    status.kind === (kind ?? status.kind) ? { ...status, state: "failed", problem } : status,
  );
  return cache.setSyncStatus({ ...cache.syncStatus, kinds, ...(!kind && { state: "lost", problem }) });
}
