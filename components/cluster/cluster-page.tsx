"use client";

import { Elapsed } from "@/components/fleet/elapsed";
import { useView } from "@/components/live/use-view";
import { Readiness } from "@/components/moves/readiness";
import { PageTitle } from "@/components/shell/page-title";
import { SilencesWithoutFinding } from "@/components/silence/silences-without-finding";
import { Timeline } from "@/components/timeline/timeline";
import { Notice } from "@/components/ui/notice";
import { Pending } from "@/components/ui/placeholder";
import { Section } from "@/components/ui/section";
import { useUrlState } from "@/components/ui/use-url-state";
import { ClusterUpgradeReadiness } from "@/components/upgrades/cluster-upgrade-readiness";
import type { ClusterId } from "@/lib/api/clusters";
import { ClusterDetails } from "./cluster-details";
import { ClusterFindings } from "./cluster-findings";
import { ClusterHeading } from "./cluster-heading";
import { ClusterTabs } from "./cluster-tabs";
import { clusterRequest, clusterUrl } from "./cluster-url";
import { Events } from "./events";
import { MachineTable } from "./machine-table";
import { MissingCluster } from "./missing-cluster";
import { ObjectTree } from "./object-tree";

export function ClusterPage({ id }: { id: ClusterId }) {
  const { managementCluster } = id;
  const { tab } = useUrlState(clusterUrl).state;
  const { data: cluster, error } = useView(clusterRequest(id));
  if (cluster === undefined) {
    return (
      <>
        <PageTitle name={id.name} />
        <Pending what={id.name} error={error} />
      </>
    );
  }
  if (cluster === null) return <MissingCluster id={id} />;

  const { stale } = cluster;
  return (
    <>
      <PageTitle name={id.name} />
      <ClusterHeading cluster={cluster} />
      <ClusterDetails cluster={cluster} />
      {stale && (
        <Notice
          tone="warning"
          title={cluster.isPartial ? "This is not the whole cluster." : "This is the last that was seen."}
        >
          {stale.reason}
          {stale.lastReadAt && (
            <>
              {" "}
              · last read <Elapsed since={stale.lastReadAt} managementCluster={managementCluster} /> ago
            </>
          )}
        </Notice>
      )}
      <ClusterFindings cluster={cluster} />
      <SilencesWithoutFinding silences={cluster.silencesWithoutFinding} />
      <ClusterTabs />
      {tab === "machines" && <MachineTable id={id} />}
      {tab === "timeline" && <Timeline id={id} />}
      {tab === "upgrade" && <ClusterUpgradeReadiness id={id} version={cluster.summary.version} />}
      {tab === "move" && <Readiness managementCluster={managementCluster} namespace={id.namespace} />}
      {tab === "objects" && (
        <>
          <section aria-label="Objects">
            <ObjectTree tree={cluster.tree} managementCluster={managementCluster} />
          </section>
          <Section title="Events">
            <Events cluster={cluster} />
          </Section>
        </>
      )}
    </>
  );
}
