import type { V1LabelSelector } from "@kubernetes/client-node";
import type { ClusterSummary } from "@/lib/api/clusters";
import {
  AVAILABILITIES,
  isTrouble,
  type Availability,
  type StatusComponent,
  type StatusMaintenance,
  type Trouble,
} from "@/lib/api/status";
import { serviceLevelAt } from "@/lib/capi/analysis/service-level";
import { CLUSTER } from "@/lib/capi/names";
import type { ClusterFacts } from "@/lib/diagnosis/cluster-facts";
import { compareNaturally } from "@/lib/diagnosis/cluster-list";
import type { Diagnosis } from "@/lib/diagnosis/diagnosis";
import { sameKind } from "@/lib/kube/identity";
import { matchesSelector } from "@/lib/kube/selector";
import { minutes } from "@/lib/kube/time";
import { coverageOf, type ScheduledWindow } from "@/lib/silences/maintenance";

export interface ComponentSettings {
  name: string;
  /** Selects by the labels of Clusters. */
  selector?: V1LabelSelector;
  managementClusters?: string[];
  showClusters?: boolean;
}

export type ComponentState = Pick<StatusComponent, "name" | "state" | "clusters">;

/** A cluster that was in trouble when its state was last known. */
export interface Troubled {
  trouble: Trouble;
  managementCluster: string;
  seenAt: number;
}

/** One look at a component, with what the next look needs to tell a recovery from the mere end of the symptoms. */
export interface ComponentSample extends ComponentState {
  /** What its history gets. `partly-seen`: some clusters are unknown, and all others are available. */
  recorded: Availability | "partly-seen";
  /** The component's clusters that are in trouble, by key. */
  troubled: ReadonlyMap<string, Troubled>;
  /** Set if a cluster in trouble has been deleted since the last look, or has left the component. */
  hasRemoval: boolean;
}

/** All that a look needs of the one before. It outlasts a restart. */
export type Remembered = Pick<ComponentSample, "name" | "troubled">;

/** A shorter gap, such as a restart of Refloat, does not split an incident in two. */
export const SAME_INCIDENT = minutes(5);
/** Longer than that, so that the other clusters' good time never reads as the end of a trouble that is out of sight. */
const AWAITED_FOR = SAME_INCIDENT + minutes(1);

/** A management cluster, and the time by its clock. */
interface SourceTime {
  name: string;
  now: number;
}

export const worstOf = (states: readonly Availability[]): Availability =>
  AVAILABILITIES.find((state) => states.includes(state)) ?? "unknown";

/** Undefined for a cluster that is not in service. `before` is the trouble that the cluster was last seen in. */
function availabilityOf(
  { state, workers }: ClusterSummary,
  { service, paused, rollouts }: ClusterFacts,
  now: number,
  before?: Trouble,
): Availability | undefined {
  // A paused cluster's status is frozen, so it does not show whether the cluster works.
  if (state === "unknown" || paused) return "unknown";
  const level = serviceLevelAt(service, now);
  if (level === "absent") return undefined;
  if (level === "down") return "outage";
  // Once its lost Machines are deleted, a cluster looks as if it were only scaling up.
  const awaitsReplacements = level === "short" && before !== undefined;
  if (awaitsReplacements && workers.ready === 0 && workers.desired > 0) return before;
  if (level === "impaired" || (level === "short" && state === "stuck")) return "degraded";
  if (awaitsReplacements && rollouts.length === 0) return "degraded";
  return state === "progressing" && rollouts.length > 0 ? "maintenance" : "operational";
}

/** Clusters that Refloat has never seen may belong to any component. */
function mayHideClusters(diagnosis: Diagnosis, name: string): boolean {
  const { state, problem, kinds = [] } = diagnosis.reader(name)?.syncStatus ?? {};
  if (problem?.cause === "no-cluster-api") return false;
  const clusters = kinds.filter((kind) => sameKind(kind, CLUSTER) && kind.state !== "listed");
  const problems = state === "lost" ? [problem] : clusters.map((kind) => kind.problem);
  return !diagnosis.hasDiagnosed(name) || problems.some((found) => found?.lastReadAt === undefined);
}

function clustersInService(diagnosis: Diagnosis, clocks: ReadonlyMap<string, number>, before: readonly Remembered[]) {
  const wereTroubled = new Map(before.flatMap((sample) => [...sample.troubled]));
  return diagnosis.clusters().flatMap((summary) => {
    const { managementCluster } = summary;
    const { key, facts } = diagnosis.cluster(summary) ?? {};
    const now = clocks.get(managementCluster);
    if (key === undefined || !facts || now === undefined) return [];
    const state = availabilityOf(summary, facts, now, wereTroubled.get(key)?.trouble);
    if (!state) return [];
    const seen = isTrouble(state) ? { trouble: state, managementCluster, seenAt: now } : undefined;
    return [{ key, summary, state, troubled: state === "unknown" ? wereTroubled.get(key) : seen }];
  });
}

/** If only trouble counted while a cluster is unknown, one short outage beside a paused cluster would be all the history. */
function recordedState(states: readonly Availability[], isTroubleAwaited: boolean): ComponentSample["recorded"] {
  const state = worstOf(states);
  return state === "unknown" && !isTroubleAwaited && states.some((it) => it !== "unknown") ? "partly-seen" : state;
}

/** `before` is the last result, if there was one. */
export function statesOfComponents(
  diagnosis: Diagnosis,
  sources: readonly SourceTime[],
  components: readonly ComponentSettings[],
  before: readonly Remembered[] = [],
): ComponentSample[] {
  const clocks = new Map(sources.map(({ name, now }) => [name, now]));
  const inService = clustersInService(diagnosis, clocks, before);
  return components.map(({ name, selector, managementClusters = sources.map(({ name }) => name), showClusters }) => {
    const clusters = inService.filter(
      ({ summary }) =>
        managementClusters.includes(summary.managementCluster) && matchesSelector(selector, summary.labels),
    );
    const unread = managementClusters.filter((source) => mayHideClusters(diagnosis, source));
    const states = [...clusters.map(({ state }) => state), ...unread.map(() => "unknown" as const)];
    const keys = new Set(clusters.map(({ key }) => key));
    const absent = [...(before.find((sample) => sample.name === name)?.troubled ?? [])].filter(
      ([key]) => !keys.has(key),
    );
    const hidden = absent.filter(([, { managementCluster }]) => unread.includes(managementCluster));
    const troubled = new Map(hidden);
    for (const cluster of clusters) if (cluster.troubled) troubled.set(cluster.key, cluster.troubled);
    const isAwaited = ({ managementCluster, seenAt }: Troubled) =>
      (clocks.get(managementCluster) ?? seenAt) - seenAt < AWAITED_FOR;
    return {
      name,
      state: worstOf(states),
      recorded: recordedState(states, [...troubled.values()].some(isAwaited)),
      clusters: showClusters
        ? clusters
            .map(({ summary, state }) => ({ name: summary.name, state }))
            .sort((a, b) => compareNaturally(a.name, b.name))
        : undefined,
      troubled,
      hasRemoval: absent.length > hidden.length,
    };
  });
}

const MOST_WINDOWS = 20;

const isPartOf = ({ selector, managementClusters }: ComponentSettings, cluster: ClusterSummary): boolean =>
  (managementClusters?.includes(cluster.managementCluster) ?? true) && matchesSelector(selector, cluster.labels);

/** The public learns a window's times and components. Its reason, selector and maker may name what is not public. */
export function publicMaintenance(
  windows: readonly ScheduledWindow[],
  clusters: readonly ClusterSummary[],
  components: readonly ComponentSettings[],
): StatusMaintenance[] {
  const shown: StatusMaintenance[] = [];
  for (const window of windows.filter((it) => it.public)) {
    const { startsAt, endsAt, active } = window;
    const covered = clusters.filter(coverageOf(window));
    const touched = components.filter((component) => covered.some((cluster) => isPartOf(component, cluster)));
    if (touched.length > 0) shown.push({ startsAt, endsAt, active, components: touched.map(({ name }) => name) });
    if (shown.length === MOST_WINDOWS) break;
  }
  return shown;
}
