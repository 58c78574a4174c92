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
