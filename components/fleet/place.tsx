import { clusterPath } from "@/components/paths";
import { Link, TextLink } from "@/components/ui/link";
import { Name } from "@/components/ui/text";
import type { ClusterId } from "@/lib/api/clusters";
import { useShortName } from "./fleet-context";

interface Props {
  managementCluster: string;
  className?: string;
  /** What lies within the management cluster, such as a namespace. */
  children?: string;
}

/** A management cluster on one line, by its short name. The tooltip has the whole name. */
export function Place({ managementCluster, className, children: within }: Props) {
  const short = useShortName()(managementCluster);
  const spell = (name: string) => (within ? `${name} / ${within}` : name);
  return (
    <Name className={className} title={short === managementCluster ? undefined : spell(managementCluster)}>
      {spell(short)}
    </Name>
  );
}

/** A link to a cluster, with its place below. */
export function ClusterCell({ id }: { id: ClusterId }) {
  return (
    <div className="flex flex-col items-start">
      <Link href={clusterPath(id)} className="flex max-w-full font-semibold hover:underline">
        <Name>{id.name}</Name>
      </Link>
      <Place managementCluster={id.managementCluster} className="text-xs text-muted">
        {id.namespace}
      </Place>
    </div>
  );
}

export function ClusterLink({ id }: { id: ClusterId }) {
  return <TextLink href={clusterPath(id)}>{`${id.namespace}/${id.name}`}</TextLink>;
}
