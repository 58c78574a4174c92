import type { ClusterSummary } from "@/lib/api/clusters";
import { AVAILABILITIES, type Availability } from "@/lib/api/status";
import { compareText } from "@/lib/api/words";
import { CLUSTER } from "@/lib/capi/names";
import type { ClusterFacts } from "@/lib/diagnosis/cluster-facts";
import type { Diagnosis } from "@/lib/diagnosis/diagnosis";
import { sameKind } from "@/lib/kube/identity";
import { matchesSelector } from "@/lib/kube/selector";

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

export const worstOf = (states: readonly Availability[]): Availability =>
  AVAILABILITIES.find((state) => states.includes(state)) ?? "unknown";

/** Nothing for a cluster that is not in service. */
export function availabilityOf(
  { state }: ClusterSummary,
  { serviceLevel, paused, rollouts }: ClusterFacts,
): Availability | undefined {
  // A paused cluster's status is frozen, so it does not show whether the cluster works.
  if (state === "unknown" || paused) return "unknown";
  if (serviceLevel === "absent") return undefined;
  if (serviceLevel === "down") return "outage";
  if (serviceLevel === "impaired" || (serviceLevel === "short" && state === "stuck")) return "degraded";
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

export function statesOfComponents(
  diagnosis: Diagnosis,
  sources: readonly string[],
  components: readonly ComponentSettings[],
): ComponentState[] {
  const inService = diagnosis.clusters().flatMap((summary) => {
    const facts = diagnosis.cluster(summary)?.facts;
    const state = facts && availabilityOf(summary, facts);
    return state ? [{ summary, labels: facts.labels, state }] : [];
  });
  return components.map(({ name, selector, managementClusters = sources, showClusters }) => {
    const clusters = inService
      .filter(
        ({ summary, labels }) =>
          managementClusters.includes(summary.managementCluster) && matchesSelector(selector, labels),
      )
      .map(({ summary, state }) => ({ name: summary.name, state }));
    const unseen: Availability[] = managementClusters.some((source) => mayHideClusters(diagnosis, source))
      ? ["unknown"]
      : [];
    return {
      name,
      state: worstOf([...clusters.map(({ state }) => state), ...unseen]),
      clusters: showClusters ? clusters.sort((a, b) => compareText(a.name, b.name)) : undefined,
    };
  });
}
