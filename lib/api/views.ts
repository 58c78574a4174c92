// The shapes that several queries or pages share. They are not part of the public API. The type of any other view is
// inferred from its query, as `View<"name">`.
import type { ClusterId, ClusterSummary } from "./clusters";
import type { Finding } from "./findings";
import type { Rollout } from "./rollouts";
import type { Silence } from "./silences";
import type { ClusterState } from "./vocabulary";

export type StateCounts = Record<ClusterState, number>;

export interface ManagementClusterView {
  name: string;
  mode: "live" | "dump" | "demo";
  /** `partial`: a kind that diagnosis needs cannot be read. */
  syncStatus: "connecting" | "connected" | "partial" | "lost";
  /** Why the status is `partial` or `lost`, in a few words. */
  problem?: string;
  lastReadAt?: string;
  /** The release of Cluster API, such as "v1.10", or the API version where no release is recorded. */
  capiVersion?: string;
  /** A dump's clock. Every duration about this management cluster is measured up to it, not up to the present. */
  clock?: { now: string; from: string };
  /** How many seconds its API server's clock is ahead of Refloat's. Absent while they agree. */
  clockSkewSeconds?: number;
  /** Optional checks that lack a permission, each as a sentence that names it. */
  notChecked: string[];
  /** The state of the providers. Absent for someone who sees only some of the namespaces. */
  providers?: ProvidersGlance;
  clusters: number;
}

export type SourceProfile = Pick<ManagementClusterView, "name" | "mode" | "clock">;

export interface ProvidersGlance {
  /** `running` only if every provider is visible. */
  state: "running" | "down" | "unknown";
  providersDown: number;
  /** How many webhooks fail although no provider is down behind them. */
  webhooksDown: number;
}

/** What is wrong with Refloat itself, each since when. */
export interface OwnTroubles {
  database?: string;
  /** A receiver does not take alerts. */
  alerts?: string;
  /** Changes come faster than they are diagnosed. */
  diagnosis?: string;
}

/** The frame around every page. */
export interface FleetView {
  managementClusters: ManagementClusterView[];
  /** How many findings above info are not silenced, and how many are. */
  findings: number;
  silenced: number;
  /** Clusters in these states, whose cause may be no finding that the caller sees. */
  stuck: number;
  unknown: number;
  troubles: OwnTroubles;
  /** The keys of the labels that the config names. */
  labels: string[];
}

/** A finding as one line of a list. */
export interface FindingRow extends Omit<Finding, "clusters"> {
  /** The first few of its clusters. */
  clusters: string[];
  clusterCount: number;
  /** The two sides of an interrupted move, if both are visible. */
  move?: { source: string; target: string };
  /** A look into its workload cluster could add to it. */
  showsInWorkload?: boolean;
  /** Whether the caller may silence it, or lift its silence. */
  maySilence?: boolean;
  /** On Triage: set if this row stands for a group of alike findings, of which it is the first. */
  group?: FindingGroup;
}

export interface GroupMember extends Pick<Finding, "id" | "severity" | "stale" | "silence" | "incident"> {
  /** The name of its cluster. */
  cluster: string;
  maySilence: boolean;
}

export interface FindingGroup {
  key: string;
  /** How many findings it has, and in how many clusters. */
  size: number;
  clusterCount: number;
  /** The first `MOST_IN_A_GROUP`. */
  members: GroupMember[];
  /** What those offer, again at most `MOST_IN_A_GROUP` of each remedy. */
  offers: Finding["remedies"];
}

export interface SilenceRow extends Omit<Silence, "clusterIds"> {
  mayLift: boolean;
}

/** The rows pass the request's filter. The counts are the whole fleet's, so that no filter makes it look well. */
export interface TriageView {
  states: StateCounts;
  /** How many findings of each list pass the filter. */
  matching: Record<"findings" | "pending" | "advisories" | "silenced", number>;
  /** The rules that have a finding, to filter by. */
  rules: string[];
  /** How many clusters have a rollout. */
  rollingOut: number;
  /** Findings above info that are not silenced, worst and oldest first, up to the request's limit of rows. */
  findings: FindingRow[];
  findingCount: number;
  /** How many of those findings hold something up, and how many clusters that is. */
  causeCount: number;
  clustersHeldUp: number;
  statesHeldUp: StateCounts;
  /** Faults that are seen and not yet due, soonest first. */
  pending: FindingRow[];
  pendingCount: number;
  advisories: FindingRow[];
  silenced: FindingRow[];
  silencedCount: number;
  /** The silences that are in force, although their finding is not open. */
  silencesWithoutFinding: SilenceRow[];
  /** The first few rollouts. */
  rollouts: RolloutsView;
}

type FindingMatch = Pick<Finding, "id" | "severity" | "summary" | "managementCluster" | "object">;

/** The first few matches. A cluster of exactly that name leads. */
export interface SearchView {
  clusters: ClusterSummary[];
  clusterCount: number;
  findings: FindingMatch[];
  findingCount: number;
  /** The cluster that the text can only mean: the one of that name, or the one that matches. */
  meant?: ClusterId;
}

export interface RolloutsView {
  /** The rows from `offset` on. */
  rollouts: Rollout[];
  offset: number;
  /** How many match the filter, and in how many clusters. */
  total: number;
  clusters: number;
}

export type Tiles = Pick<Rollout, "machines" | "machineCount">;

export type Tone = "fine" | "moving" | "paused" | "warning" | "critical" | "unknown";

export interface TreeNode {
  /** Unique in the tree. For an object, the `key` of its object view. */
  key: string;
  /**
   * `group` is one row for several healthy children of one kind. `absent` is a missing object, and `more` counts the
   * Machines that are left out of a large cluster. Neither of those can be opened.
   */
  type: "object" | "group" | "absent" | "more";
  /** For a group: "Machine". */
  kind: string;
  /** For a group: "6 Machines". */
  name: string;
  tone: Tone;
  /** A word or two: "Ready", "2 of 3", "No Node". */
  state: string;
  since?: string;
  message?: string;
  children: TreeNode[];
}

export interface ClusterLink {
  name: string;
  url: string;
}
