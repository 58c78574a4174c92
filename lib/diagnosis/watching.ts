import { sameKind } from "@/lib/kube/identity";
import type { SyncStatus } from "@/lib/kube/sync-status";
import { earliest } from "@/lib/kube/time";

/** Whether Refloat was watching just before now. Only then does a fault begin at the moment that it is first seen. */
export class Watching {
  /** By management cluster, its sync status at the end of the last full diagnosis. */
  private readonly syncStatuses = new Map<string, SyncStatus>();
  private readonly everConnected = new Set<string>();

  constructor(private readonly watchedBeforeStart: (managementCluster: string) => number | undefined) {}

  note(managementCluster: string, syncStatus: SyncStatus): void {
    this.syncStatuses.set(managementCluster, syncStatus);
    if (syncStatus.state === "connected") this.everConnected.add(managementCluster);
  }

  /** Nothing if it was watching. Otherwise when it last was, or -Infinity. */
  unwatchedSince(managementCluster: string, present: SyncStatus): number | undefined {
    const before = this.syncStatuses.get(managementCluster);
    if (!before || !this.everConnected.has(managementCluster))
      return this.watchedBeforeStart(managementCluster) ?? -Infinity;
    if (before.state === "lost") return before.problem?.lastReadAt ?? before.problem?.since;
    if (before === present) return undefined;
    // A kind that could not be read may have hidden the fault until now.
    const returned = before.kinds.filter(
      (kind) => kind.problem && present.kinds.some((now) => sameKind(now, kind) && now.state === "listed"),
    );
    return earliest(returned.map(({ problem }) => problem && (problem.lastReadAt ?? -Infinity)));
  }
}
