// What the pages show. A page asks for views, and the stream sends each again when it changes.
// These shapes serve Refloat's own pages and are not part of the public API.
import { z } from "zod";
import { clusterFilter, clusterId, type ClusterId, type ClusterSummary } from "./clusters";
import type { Finding } from "./findings";
import { moveFilter, readinessRequest, type MoveReadiness, type MoveReport } from "./moves";
import { providerFilter, type ProviderReport } from "./providers";
import { rolloutFilter, type Rollout } from "./rollouts";
import type { ClusterState, RolloutState } from "./vocabulary";

const slice = (most: number) => ({ offset: z.number().int().min(0), limit: z.number().int().min(1).max(most) });

export const viewRequest = z.discriminatedUnion("view", [
  z.object({ view: z.literal("fleet") }),
  z.object({ view: z.literal("triage"), limit: z.number().int().min(1).max(1000) }),
  z.object({ view: z.literal("finding"), id: z.string().max(100) }),
  z.object({ view: z.literal("search"), text: z.string().max(200) }),
  clusterFilter.extend({
    view: z.literal("clusters"),
    offset: z.number().int().min(0),
    limit: z.number().int().min(1).max(300),
  }),
  rolloutFilter.extend({
    view: z.literal("rollouts"),
    offset: z.number().int().min(0),
    limit: z.number().int().min(1).max(100),
  }),
  moveFilter.extend({ view: z.literal("moves"), ...slice(20), unfolded: z.string().max(100).optional() }),
  moveFilter.extend({ view: z.literal("namespaces"), ...slice(100) }),
  readinessRequest.extend({ view: z.literal("readiness") }),
  providerFilter.extend({ view: z.literal("providers"), ...slice(20) }),
  clusterId.extend({ view: z.literal("cluster") }),
  z.object({ view: z.literal("object"), managementCluster: z.string(), key: z.string() }),
]);

export type ViewRequest = z.infer<typeof viewRequest>;

export interface Views {
  fleet: FleetView;
  triage: TriageView;
  /** Null if it is not listed, which does not say that it is repaired. */
  finding: FindingRow | null;
  search: SearchView;
  clusters: ClustersView;
  rollouts: RolloutsView;
  moves: Slice<MoveRow>;
  namespaces: Slice<NamespaceRow>;
  /** Null if the namespace has no cluster, or the target is not another management cluster. */
  readiness: ReadinessView | null;
  providers: Slice<ProviderReport>;
  /** Null if there is no such cluster, or no longer. */
  cluster: ClusterView | null;
  object: ObjectView | null;
}

export type ViewOf<Request extends ViewRequest> = Views[Request["view"]];

export type StateCounts = Record<ClusterState, number>;

export interface ManagementClusterView {
  name: string;
  mode: "live" | "dump" | "demo";
  /** `partial`: a kind that diagnosis needs cannot be read. */
  sight: "connecting" | "connected" | "partial" | "lost";
  /** Why it is `partial` or `lost`, in a few words. */
  problem?: string;
  problemSince?: string;
  lastReadAt?: string;
  /** Such as "v1.10", or the API version where no release is recorded. */
  capiVersion?: string;
  /** A dump's clock. Every duration about this management cluster is measured up to it, not up to the present. */
  clock?: { now: string; from: string };
  /** Optional checks that lack a permission, each as a sentence that names it. */
  notChecked: string[];
  /** Absent for someone who sees only some of its namespaces. */
  providers?: ProvidersGlance;
  clusters: number;
}

export interface ProvidersGlance {
  /** `running` only if every provider is in view. */
  state: "running" | "down" | "unknown";
  providersDown: number;
  /** Those that fail although no provider is down behind them. */
  webhooksDown: number;
}

/** What is wrong with Refloat itself, each since when. */
export interface OwnTroubles {
  database?: string;
  /** A receiver does not take alerts. */
  alerts?: string;
}

/** The frame around every page. */
export interface FleetView {
  managementClusters: ManagementClusterView[];
  /** Findings above info: those that are heard, and those that are silenced. */
  findings: number;
  silenced: number;
  /** Clusters in these states, whose cause may be no finding that the caller sees. */
  stuck: number;
  unknown: number;
  troubles: OwnTroubles;
}

/** A finding as one line of a list. */
export interface FindingRow extends Omit<Finding, "clusters"> {
  /** The first few. */
  clusters: string[];
  clusterCount: number;
  /** For an interrupted move with both sides in view. */
  move?: { source: string; target: string };
}

export interface TriageView {
  states: StateCounts;
  /** Findings above info that are not silenced, worst and oldest first, up to the request's limit. */
  findings: FindingRow[];
  findingCount: number;
  /** How many of those findings hold something up, and how many clusters that is. */
  causeCount: number;
  clustersHeldUp: number;
  /** Faults that are seen and not yet due, soonest first. */
  pending: FindingRow[];
  pendingCount: number;
  advisories: FindingRow[];
  advisoryCount: number;
  silenced: FindingRow[];
  silencedCount: number;
  /** The first few. */
  rollouts: RolloutsView;
}

export type FindingMatch = Pick<Finding, "id" | "severity" | "summary" | "managementCluster" | "object">;

/** The first few matches. A cluster of exactly that name leads. */
export interface SearchView {
  clusters: ClusterSummary[];
  clusterCount: number;
  findings: FindingMatch[];
  /** The cluster that the text can only mean: the one of that name, or the one that matches. */
  meant?: ClusterId;
}

export interface ClustersView {
  /** The rows from `offset` on. */
  clusters: ClusterSummary[];
  offset: number;
  /** How many match the filter. */
  total: number;
  /** How many would match in each state. */
  states: StateCounts;
  /** How many would match at each minor version of Kubernetes, newest first. */
  versions: { version: string; clusters: number }[];
}

export interface RolloutsView {
  /** The rows from `offset` on. */
  rollouts: Rollout[];
  offset: number;
  /** How many match the filter, and in how many clusters. */
  total: number;
  clusters: number;
  /** How many would match in each state. */
  states: Record<RolloutState, number>;
}

/** The rows of a list from `offset` on. */
export interface Slice<Row> {
  rows: Row[];
  offset: number;
  total: number;
}

/** Its `objects` are the first few, or more for the move that the request unfolds. */
export interface MoveRow extends MoveReport {
  objectCount: number;
  differences: number;
}

export interface NamespaceRow {
  managementCluster: string;
  namespace: string;
  clusters: number;
  /** How many causes would make a move leave something behind. */
  advisories: number;
}

/** Its `leftBehind` are the first few. */
export interface ReadinessView extends Omit<MoveReadiness, "moves"> {
  movedCount: number;
  leftBehindCount: number;
}

export type Tone = "fine" | "moving" | "paused" | "warning" | "critical" | "unknown";

export interface TreeNode {
  /** Unique in the tree. For an object, the `key` of its object view. */
  key: string;
  /** `group` stands for its children, which are alike and need no attention; `absent` cannot be opened. */
  type: "object" | "group" | "absent";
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

export interface EventView {
  key: string;
  type: string;
  reason: string;
  object: string;
  message: string;
  count: number;
  lastSeen?: string;
}

export interface ClusterView {
  summary: ClusterSummary;
  /** Also while a worse state hides the pause. */
  isPaused: boolean;
  /** A finding is about the pause, and offers to resume only where that is safe. */
  isPauseJudged: boolean;
  /** Set while some of it cannot be read: what is shown is then the last that was seen. */
  stale?: { reason: string; lastReadAt?: string };
  findings: FindingRow[];
  pending: FindingRow[];
  tree: TreeNode;
  /** The newest first, at most 100. */
  events: EventView[];
  /** Why `events` may be incomplete. */
  eventsNotChecked?: string;
}

export interface ConditionView {
  family: "v1beta1" | "v1beta2";
  type: string;
  status: string;
  /** False where the status calls for a look. True is the notable status of `Paused` or `Deleting`. */
  normal: boolean;
  reason?: string;
  message?: string;
  since?: string;
}

export interface ObjectView {
  object: string;
  stale: boolean;
  conditions: ConditionView[];
  /** Trimmed: metadata, status, references and the spec fields that Refloat reads. */
  yaml: string;
}
