import { useQuery } from "@tanstack/react-query";
import { get } from "@/components/live/api";
import { WorkloadPart } from "@/components/remedies/workload-part";
import { onlyClusterId } from "@/lib/api/cluster-id";
import type { ClusterId } from "@/lib/api/clusters";

const REFRESH_MS = 30_000;

/** It shows nothing where workload clusters are not read. They are read only while this is on a screen. */
export function FindingWorkload({ finding, cluster }: { finding: string; cluster: ClusterId }) {
  const request = { ...onlyClusterId(cluster), finding };
  const { data } = useQuery({
    queryKey: ["workload", request],
    queryFn: ({ signal }) => get("/api/v1/findings/workload", request, signal),
    refetchInterval: ({ state }) => (state.data && !state.data.workload ? false : REFRESH_MS),
  });
  if (!data?.workload) return null;
  return (
    <WorkloadPart
      title={`Inside ${cluster.name}`}
      none="Nothing there adds to this."
      workload={data.workload}
      managementCluster={cluster.managementCluster}
    />
  );
}
