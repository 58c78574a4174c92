import type { ClusterSummary } from "@/lib/api/clusters";
import type { FleetView, ManagementClusterView, OwnTroubles, ViewRequest, Views } from "@/lib/api/views";
import type { DiagnosisResults } from "@/lib/diagnosis/results";
import { clusterView } from "./cluster";
import { clustersView, countStates } from "./clusters";
import { derived } from "./derived";
import { findingView, triageView } from "./findings";
import { sightView } from "./management-cluster";
import { namespacesView, readinessView } from "./move-readiness";
import { movesView } from "./moves";
import { objectView } from "./object";
import { providersView } from "./providers";
import { providersGlance } from "./providers-glance";
import { rolloutsView } from "./rollouts";
import { searchView } from "./search";
import { markSilenced, NO_SILENCES, type SilenceMap } from "./silences";

export type SourceProfile = Pick<ManagementClusterView, "name" | "mode" | "clock">;

const ROLLOUTS_ON_TRIAGE = 5;

const sizesOf = derived((clusters: readonly ClusterSummary[]) => {
  const sizes = new Map<string, number>();
  for (const { managementCluster } of clusters) sizes.set(managementCluster, (sizes.get(managementCluster) ?? 0) + 1);
  return sizes;
});

function fleetView(
  diagnosis: DiagnosisResults,
  sources: readonly SourceProfile[],
  silences: SilenceMap,
  troubles: OwnTroubles,
): FleetView {
  const faults = markSilenced(diagnosis.findings(), silences).filter(({ severity }) => severity !== "info");
  const silenced = faults.filter(({ silence }) => silence).length;
  const sizes = sizesOf(diagnosis.clusters());
  const { stuck, unknown } = countStates(diagnosis.clusters());
  return {
    managementClusters: sources.flatMap((source) => {
      const reader = diagnosis.reader(source.name);
      if (!reader) return [];
      const providers = providersGlance(diagnosis, reader);
      const view = { ...source, ...sightView(reader), providers, clusters: sizes.get(source.name) ?? 0 };
      // Having been read is not enough to look complete: its clusters must have been diagnosed too.
      return [diagnosis.hasJudged(source.name) ? view : { ...view, sight: "connecting" as const }];
    }),
    findings: faults.length - silenced,
    silenced,
    stuck,
    unknown,
    troubles,
  };
}

export function renderView(
  diagnosis: DiagnosisResults,
  sources: readonly SourceProfile[],
  request: ViewRequest,
  silences = NO_SILENCES,
  troubles: OwnTroubles = {},
): Views[keyof Views] {
  switch (request.view) {
    case "fleet":
      return fleetView(diagnosis, sources, silences, troubles);
    case "triage":
      return {
        ...triageView(
          markSilenced(diagnosis.findings(), silences),
          diagnosis.pending(),
          diagnosis.clusters(),
          request.limit,
        ),
        rollouts: rolloutsView(diagnosis.rollouts(), { offset: 0, limit: ROLLOUTS_ON_TRIAGE }),
      };
    case "finding":
      return findingView(markSilenced(diagnosis.findings(), silences), request.id);
    case "search":
      return searchView(diagnosis.clusters(), diagnosis.findings(), request.text);
    case "rollouts":
      return rolloutsView(diagnosis.rollouts(), request);
    case "moves":
      return movesView(diagnosis, request);
    case "namespaces":
      return namespacesView(diagnosis, request);
    case "readiness":
      return readinessView(diagnosis, request);
    case "providers":
      return providersView(diagnosis, sources, request);
    case "clusters":
      return clustersView(diagnosis.clusters(), request);
    case "cluster":
      return clusterView(diagnosis, request, silences);
    case "object": {
      const reader = diagnosis.reader(request.managementCluster);
      return reader ? objectView(reader, request.key) : null;
    }
  }
}
