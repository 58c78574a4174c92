import { connectionOf } from "@/lib/capi/analysis/connection";
import { describeCondition, isNotTrue, timesOf } from "@/lib/kube/conditions";
import { earliest, latest, minutes } from "@/lib/kube/time";
import { NEEDS_WORKLOAD_CLUSTER } from "./categories";
import { cite, defineRule } from "./rule";

export const workloadUnreachable = defineRule({
  id: "workload-unreachable",
  scope: "cluster",
  category: "reconcile",
  // Bootstrap data holds a join token, which the workload cluster issues.
  explains: ["bootstrap-stalled", ...NEEDS_WORKLOAD_CLUSTER],
  freezes: true,
  hidesStatus: true,
  patience: minutes(5),
  detect(cluster) {
    const { state, probe } = connectionOf(cluster);
    // The probe also fails before the first API server is up, and during deletion.
    if (state !== "down" || !cluster.isInitialized || cluster.isDeleting) return [];
    const unavailable = cluster.workerGroups.flatMap((group) => group.conditionsOf("Available").filter(isNotTrue));
    const began = probe?.since ?? earliest(timesOf(unavailable));
    return [
      {
        object: cluster,
        since: latest([began, cluster.initializedAt]),
        undated: began === undefined,
        summary: `The controllers cannot reach the API server of ${cluster.name}`,
        evidence: [
          cite(
            cluster,
            probe
              ? describeCondition(probe)
              : "No Node is counted as ready anywhere, although no Machine reports a fault",
          ),
          ...(cluster.endpoint ? [cite(cluster, `Its endpoint is ${cluster.endpoint}`)] : []),
        ],
        advice:
          "Check the load balancer, the network path from the management cluster, and the kubeconfig Secret. The workload itself may be fine.",
      },
    ];
  },
});
