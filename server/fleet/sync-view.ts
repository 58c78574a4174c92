import type { ManagementClusterView } from "@/lib/api/views";
import { count, listNames } from "@/lib/api/words";
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import { CLUSTER, PROVIDER } from "@/lib/capi/names";
import { textAt } from "@/lib/kube/fields";
import { derived } from "@/lib/kube/memoize";
import { unreadableKindsOf, type KindSyncStatus, type SyncStatus } from "@/lib/kube/sync-status";
import { optionalTimestamp } from "@/lib/kube/time";
import { READ_FAILURES } from "@/lib/rules/unreadable";

function capiVersionOf(reader: CacheReader): string | undefined {
  const core = reader.ofKind(PROVIDER).find((provider) => textAt(provider, "type") === "CoreProvider");
  return textAt(core, "version")?.split(".").slice(0, 2).join(".") ?? reader.syncStatusOf(CLUSTER)?.version;
}

export function describeUnchecked({ kind, plural, group, namespace, problem }: KindSyncStatus): string {
  const resource = `${plural}${group ? `.${group}` : ""}${namespace ? ` in ${namespace}` : ""}`;
  const why =
    problem?.cause === "forbidden"
      ? `Refloat may not list and watch ${resource}`
      : (problem?.message ?? "it is still loading");
  return `${kind} is not checked: ${why}`;
}

const describeSyncStatus = derived((syncStatus: SyncStatus) => {
  const { state, kinds, clockSkew } = syncStatus;
  const failed = kinds.filter((kind) => kind.state === "failed");
  const needed = unreadableKindsOf(syncStatus);
  const names = [...new Set(needed.map(({ kind }) => kind))];
  const problem = state === "lost" ? syncStatus.problem : needed[0]?.problem;
  const unreadable = `${names.length > 2 ? count(names.length, "kind") : listNames(names)} cannot be read`;
  return {
    syncStatus: state === "connected" && needed.length > 0 ? ("partial" as const) : state,
    problem: problem && (state === "lost" ? READ_FAILURES[problem.cause].words : unreadable),
    lastReadAt: optionalTimestamp(problem?.lastReadAt),
    clockSkewSeconds: clockSkew && clockSkew / 1000,
    notChecked: state === "connected" ? failed.filter(({ optional }) => optional).map(describeUnchecked) : [],
  };
});

export function syncStatusView(
  reader: CacheReader,
): Omit<ManagementClusterView, "mode" | "clock" | "clusters" | "providers"> {
  const capiVersion = capiVersionOf(reader);
  return { name: reader.managementCluster, ...describeSyncStatus(reader.syncStatus), capiVersion };
}
