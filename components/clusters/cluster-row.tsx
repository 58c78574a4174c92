import { memo } from "react";
import { clusterPath } from "@/components/cluster/cluster-url";
import { ClusterStatus } from "@/components/fleet/cluster-status";
import { replicasText, versionText } from "@/components/fleet/cluster-words";
import { Elapsed } from "@/components/fleet/elapsed";
import { useFleet } from "@/components/fleet/fleet-context";
import { Place } from "@/components/fleet/place";
import { Link } from "@/components/ui/link";
import { Name } from "@/components/ui/name";
import { Status } from "@/components/ui/status";
import type { ClusterSummary } from "@/lib/api/clusters";
import { COLUMNS, LABEL_LAYOUT, ROW_HEIGHT_CLASS } from "./columns";

const cell = (column: keyof typeof COLUMNS) => `px-2 ${COLUMNS[column].layout}`;

/** Rows count from 1, and the head is the first. */
const rowIndex = (index: number) => index + 2;

export const ClusterRow = memo(function ClusterRow({ cluster, index }: { cluster: ClusterSummary; index: number }) {
  const { managementCluster, namespace, controlPlane, workers } = cluster;
  const { labels } = useFleet();
  const values = new Map(Object.entries(cluster.labels));
  return (
    <tr
      aria-rowindex={rowIndex(index)}
      className={`border-t border-line hover:bg-page ${cluster.state === "unknown" ? "hatched" : ""}`}
    >
      <td className={`${ROW_HEIGHT_CLASS} ${cell("state")}`}>
        <div className="flex">
          <ClusterStatus cluster={cluster} />
        </div>
      </td>
      <td className={cell("name")}>
        <Link href={clusterPath(cluster)} className="group flex flex-col">
          <Name className="font-semibold group-hover:underline">{cluster.name}</Name>
          <Name className="text-xs text-muted max-lg:hidden">{namespace}</Name>
          <Place managementCluster={managementCluster} className="text-xs text-muted lg:hidden">
            {namespace}
          </Place>
        </Link>
        <Why cluster={cluster} className="line-clamp-3 text-xs md:hidden" />
      </td>
      {labels.map((key) => (
        <td key={key} title={values.get(key)} className={`px-2 ${LABEL_LAYOUT}`}>
          {values.get(key)}
        </td>
      ))}
      <td className={cell("managementCluster")}>
        <Place managementCluster={managementCluster} />
      </td>
      <td className={cell("reason")}>
        <Why cluster={cluster} className="line-clamp-2" />
      </td>
      <td className={cell("version")}>
        <p title={versionText(cluster)} className="truncate">
          {versionText(cluster)}
        </p>
        <p className="truncate text-xs text-muted">{cluster.infrastructure}</p>
      </td>
      <td className={`text-xs whitespace-nowrap text-muted ${cell("machines")}`}>
        {controlPlane && <p>{replicasText(controlPlane)} control plane</p>}
        <p>{replicasText(workers)} workers</p>
      </td>
      <td className={cell("since")}>
        <Elapsed
          since={cluster.since}
          sinceIsLowerBound={cluster.sinceIsLowerBound}
          managementCluster={managementCluster}
        />
      </td>
    </tr>
  );
});

function Why({ cluster: { reason, severity }, className }: { cluster: ClusterSummary; className: string }) {
  return (
    <p title={reason} className={`wrap-anywhere ${className}`}>
      {reason ?? <OpenFinding severity={severity} />}
    </p>
  );
}

/** Such as certificates about to expire, which hold nothing up yet. */
function OpenFinding({ severity = "info" }: Pick<ClusterSummary, "severity">) {
  return severity !== "info" && <Status tone={severity}>Has an open finding</Status>;
}

export function LoadingRow({ index }: { index: number }) {
  return (
    <tr aria-rowindex={rowIndex(index)} className="border-t border-line text-muted">
      <td className={`${ROW_HEIGHT_CLASS} ${cell("state")}`}>Loading…</td>
    </tr>
  );
}
