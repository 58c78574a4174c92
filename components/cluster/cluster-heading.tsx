import { clustersPath } from "@/components/clusters/clusters-url";
import { ClusterStatus } from "@/components/fleet/cluster-status";
import { replicasText, versionText } from "@/components/fleet/cluster-words";
import { Elapsed } from "@/components/fleet/elapsed";
import { RemedyButtons } from "@/components/remedy/remedy-buttons";
import { Link } from "@/components/ui/link";
import { PageHeading } from "@/components/ui/page-heading";
import type { ClusterSummary } from "@/lib/api/clusters";
import type { ClusterView } from "@/lib/api/views";

export function ClusterHeading({ cluster }: { cluster: ClusterView }) {
  const { summary, findings, stale, isPartial, isPaused, isPauseDiagnosed } = cluster;
  const { managementCluster, namespace, name, since, sinceIsLowerBound, reason } = summary;
  const isExplainedBelow = stale !== undefined || findings.some(({ severity }) => severity !== "info");
  const toggle = { managementCluster, remedy: isPaused ? "resume" : "pause", object: `Cluster/${namespace}/${name}` };
  return (
    <PageHeading
      above={
        <>
          <Link href={clustersPath({ managementCluster })} className="text-link">
            {managementCluster}
          </Link>{" "}
          / {namespace}
        </>
      }
      title={name}
      beside={
        <>
          <p className="flex flex-wrap items-center gap-x-1.5 pt-1">
            <ClusterStatus cluster={summary} />
            {since && (
              <span>
                for{" "}
                <Elapsed since={since} sinceIsLowerBound={sinceIsLowerBound} managementCluster={managementCluster} />
              </span>
            )}
            {reason && !isExplainedBelow && <span>· {reason}</span>}
          </p>
          {!isPartial && !(isPaused && isPauseDiagnosed) && <RemedyButtons offers={[toggle]} className="ml-auto" />}
        </>
      }
    >
      {!isPartial && facts(summary)}
    </PageHeading>
  );
}

function facts(summary: ClusterSummary): string {
  const { infrastructure, controlPlaneProvider, controlPlane, workers } = summary;
  const machines = `${controlPlane ? `${replicasText(controlPlane)} control plane, ` : ""}${replicasText(workers)} workers`;
  const kubernetes = [controlPlaneProvider, versionText(summary)].filter(Boolean).join(" ");
  return [infrastructure, kubernetes, machines].filter(Boolean).join(" · ");
}
