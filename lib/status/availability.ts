import type { ClusterSummary } from "@/lib/api/clusters";
import { AVAILABILITIES, isTrouble, type Availability, type StatusMaintenance, type Trouble } from "@/lib/api/status";
import { compareText } from "@/lib/api/words";
import { serviceLevelAt } from "@/lib/capi/analysis/service-level";
import { CLUSTER } from "@/lib/capi/names";
import type { ClusterFacts } from "@/lib/diagnosis/cluster-facts";
import type { Diagnosis } from "@/lib/diagnosis/diagnosis";
import { sameKind } from "@/lib/kube/identity";
import { matchesSelector } from "@/lib/kube/selector";
import { coverageOf, type ScheduledWindow } from "@/lib/silences/maintenance";

export interface ComponentSettings {
  name: string;
  /** A Kubernetes label selector on Clusters. */
  selector?: object;
  managementClusters?: string[];
  showClusters?: boolean;
}

export interface ComponentState {
  name: string;
  state: Availability;
  clusters?: { name: string; state: Availability }[];
}

/** One look at a component, with what the next look needs to tell a recovery from the mere end of the symptoms. */
export interface ComponentSample extends ComponentState {
  /** By key, its clusters that were in trouble when their state was last known. */
  troubled: ReadonlyMap<string, Trouble>;
  /** One of those has been deleted since the last look, or has left the component. */
  hasRemoval: boolean;
}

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

function clustersInService(diagnosis: Diagnosis, sources: readonly SourceTime[], before: readonly ComponentSample[]) {
  const troubled = new Map(before.flatMap((sample) => [...sample.troubled]));
  const clocks = new Map(sources.map(({ name, now }) => [name, now]));
  return diagnosis.clusters().flatMap((summary) => {
    const { key, facts } = diagnosis.cluster(summary) ?? {};
    const now = clocks.get(summary.managementCluster);
    if (key === undefined || !facts || now === undefined) return [];
    const state = availabilityOf(summary, facts, now, troubled.get(key));
    if (!state) return [];
    const trouble = state === "unknown" ? troubled.get(key) : isTrouble(state) ? state : undefined;
    return [{ key, summary, state, trouble }];
  });
}

/** `before` is the last result, if there was one. */
export function statesOfComponents(
  diagnosis: Diagnosis,
  sources: readonly SourceTime[],
  components: readonly ComponentSettings[],
  before: readonly ComponentSample[] = [],
): ComponentSample[] {
  const inService = clustersInService(diagnosis, sources, before);
  return components.map(({ name, selector, managementClusters = sources.map(({ name }) => name), showClusters }) => {
    const clusters = inService.filter(
      ({ summary }) =>
        managementClusters.includes(summary.managementCluster) && matchesSelector(selector, summary.labels),
    );
    const unseen: Availability[] = managementClusters.some((source) => mayHideClusters(diagnosis, source))
      ? ["unknown"]
      : [];
    const keys = new Set(clusters.map(({ key }) => key));
    const wereTroubled = before.find((sample) => sample.name === name)?.troubled.keys() ?? [];
    return {
      name,
      state: worstOf([...clusters.map(({ state }) => state), ...unseen]),
      clusters: showClusters
        ? clusters
            .map(({ summary, state }) => ({ name: summary.name, state }))
            .sort((a, b) => compareText(a.name, b.name))
        : undefined,
      troubled: new Map(clusters.flatMap(({ key, trouble }) => (trouble ? [[key, trouble] as const] : []))),
      hasRemoval: [...wereTroubled].some((key) => !keys.has(key)),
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
