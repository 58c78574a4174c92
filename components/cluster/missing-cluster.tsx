import { clustersPath } from "@/components/clusters/clusters-url";
import { useManagementCluster } from "@/components/fleet/fleet-context";
import { isFullyRead, SYNC_PHRASES } from "@/components/fleet/sync-status";
import { PageTitle } from "@/components/shell/page-title";
import { Timeline } from "@/components/timeline/timeline";
import { Link } from "@/components/ui/link";
import { PageHeading } from "@/components/ui/page-heading";
import { Empty } from "@/components/ui/placeholder";
import { Section } from "@/components/ui/section";
import type { ClusterId } from "@/lib/api/clusters";
import type { ManagementClusterView } from "@/lib/api/views";

export function MissingCluster({ id }: { id: ClusterId }) {
  const source = useManagementCluster(id.managementCluster);
  return (
    <>
      <PageTitle name={id.name} />
      <PageHeading above={`${id.managementCluster} / ${id.namespace}`} title={id.name} />
      <Empty>
        {explain(id, source)}{" "}
        <Link href={clustersPath({ search: id.name })} className="text-link">
          Search the fleet for it
        </Link>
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
