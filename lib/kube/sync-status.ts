// Which kinds a source has listed, and which it cannot read. It tells an unreadable object from a missing one.
import type { ApiKind } from "./kinds";

/** Snapshots and recordings store these, so none may be renamed. */
export const READ_FAILURE_CAUSES = [
  "unreachable",
  "timeout",
  "tls",
  "credentials",
  "unauthorized",
  "forbidden",
  "conversion-webhook",
  "no-cluster-api",
  "error",
] as const;
export type ReadFailure = (typeof READ_FAILURE_CAUSES)[number];

export interface ReadProblem {
  cause: ReadFailure;
  /** The server's or the socket's own words. Never a credential. */
  message: string;
  /** When reading first failed, in milliseconds since the epoch. It stays put while retries fail. */
  since: number;
  /** When the data was last known to be current. Absent if it was never read. */
  lastReadAt?: number;
}

/** One kind, in one namespace or in all. */
export interface KindSyncStatus extends ApiKind {
  /** Absent: every namespace. */
  namespace?: string;
  /** Diagnosis works without it, so being forbidden is no fault. */
  optional: boolean;
  /** While `failed`, the objects last read stay in the cache. */
  state: "loading" | "listed" | "failed";
  problem?: ReadProblem;
}

export interface SyncStatus {
  /** `connecting` lasts until every kind has been listed or has failed once, and never comes back. */
  state: "connecting" | "connected" | "lost";
  /** Why the whole management cluster is `lost`. */
  problem?: ReadProblem;
  kinds: readonly KindSyncStatus[];
  /** The namespaces that the source is limited to. Absent: all. */
  namespaces?: readonly string[];
  /** True if every CRD is visible, so that a kind without one is known not to be installed. Never true of a dump. */
  seesAllCrds: boolean;
  /** It was inferred from a dump, which may leave out some objects of a kind that it has. */
  isDump?: boolean;
  /** How many milliseconds the API server's clock is ahead of Refloat's. Absent while they agree. */
  clockSkew?: number;
}

/** Moves its times from Refloat's clock to the API server's, by which every object is dated. */
export function withClockSkew(syncStatus: SyncStatus, clockSkew: number): SyncStatus {
  if (clockSkew === 0) return syncStatus;
  function shift<Holder extends { problem?: ReadProblem }>(holder: Holder): Holder {
    if (!holder.problem) return holder;
    const { since, lastReadAt } = holder.problem;
    const times = { since: since + clockSkew, lastReadAt: lastReadAt && lastReadAt + clockSkew };
    return { ...holder, problem: { ...holder.problem, ...times } };
  }
  return { ...shift(syncStatus), kinds: syncStatus.kinds.map(shift), clockSkew };
}

export const CONNECTING: SyncStatus = { state: "connecting", kinds: [], seesAllCrds: false };

export const isFullyRead = (syncStatus: SyncStatus | undefined): boolean =>
  syncStatus?.state === "connected" && syncStatus.kinds.every(({ optional, state }) => optional || state === "listed");

/** The kinds that the rules need and that cannot be read. */
export const unreadableKindsOf = ({ kinds }: SyncStatus): KindSyncStatus[] =>
  kinds.filter(({ state, optional }) => state === "failed" && !optional);
