"use client";

import { Elapsed } from "@/components/fleet/elapsed";
import { useManagementCluster } from "@/components/fleet/fleet-context";
import { PageTitle } from "@/components/fleet/page-title";
import { isFullyRead, SYNC_PHRASES } from "@/components/fleet/sync-status";
import { useView } from "@/components/live/use-view";
import { Readiness } from "@/components/moves/readiness";
import { clustersPath } from "@/components/paths";
import { ClusterUpgradeReadiness } from "@/components/rollouts/upgrade-readiness";
import { SilencesWithoutFinding } from "@/components/silences/silence-note";
import { PageHeading, Section } from "@/components/ui/headings";
import { TextLink } from "@/components/ui/link";
import { Empty, Notice, Pending } from "@/components/ui/notice";
import { useUrlState } from "@/components/ui/use-url-state";
import type { ClusterId } from "@/lib/api/clusters";
import type { ManagementClusterView } from "@/lib/api/views";
import { ClusterFindings } from "./cluster-findings";
import { ClusterDetails, ClusterHeading } from "./cluster-heading";
import { clusterRequest, clusterUrl } from "./clusters-url";
import { Events } from "./events";
import { MachineTable } from "./machine-table";
import { ObjectTree } from "./object-tree";
import { Timeline } from "./timeline";

const TITLES = {
  objects: "Objects",
  machines: "Machines",
  timeline: "Timeline",
  upgrade: "Upgrade readiness",
  move: "Move readiness",
};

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
      <Tabs />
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

/** The browser's Back button steps through these tabs. */
function Tabs() {
  const { state: url, linkTo } = useUrlState(clusterUrl);
  return (
    <nav aria-label="This cluster" className="flex flex-wrap gap-x-5 border-b border-line max-sm:gap-x-3">
      {(Object.keys(TITLES) as (keyof typeof TITLES)[]).map((tab) => (
        <a
          key={tab}
          {...linkTo({ tab }, { history: tab === url.tab ? "replace" : "push" })}
          aria-current={tab === url.tab ? "true" : undefined}
          className="-mb-px border-b-2 border-transparent py-1.5 text-muted hover:text-ink aria-[current]:border-accent aria-[current]:font-semibold aria-[current]:text-ink"
        >
          {TITLES[tab]}
        </a>
      ))}
    </nav>
  );
}

function MissingCluster({ id }: { id: ClusterId }) {
  const source = useManagementCluster(id.managementCluster);
  return (
    <>
      <PageTitle name={id.name} />
      <PageHeading above={`${id.managementCluster} / ${id.namespace}`} title={id.name} />
      <Empty>
        {explain(id, source)} <TextLink href={clustersPath({ search: id.name })}>Search the fleet for it</TextLink>
      </Empty>
      {source && (
        <Section title="What is on record">
          <Timeline id={id} />
        </Section>
      )}
    </>
  );
}

/** A cluster that cannot be read may still exist. */
function explain({ managementCluster }: ClusterId, source: ManagementClusterView | undefined): string {
  if (!source) return `Refloat watches no management cluster called ${managementCluster}.`;
  if (isFullyRead(source))
    return `Refloat sees no such cluster in ${managementCluster}. It may have been deleted or moved.`;
  return `Refloat cannot tell whether this cluster exists, because ${managementCluster} ${SYNC_PHRASES[source.syncStatus]}.`;
}
