import { memo } from "react";
import { ClusterStatus, replicasText, versionText } from "@/components/fleet/cluster-status";
import { Elapsed, PagesIn } from "@/components/fleet/elapsed";
import { useFleet } from "@/components/fleet/fleet-context";
import { Place } from "@/components/fleet/place";
import { clusterPath } from "@/components/paths";
import { Link } from "@/components/ui/link";
import { Status } from "@/components/ui/status";
import { Name } from "@/components/ui/text";
import type { ClusterSummary } from "@/lib/api/clusters";
import type { ClusterSort } from "@/lib/api/vocabulary";

interface Column {
  title: string;
  sort?: ClusterSort;
  /** Classes that set the column's width, and hide it on screens that are too narrow. */
  layout: string;
}

const COLUMNS = {
  state: { title: "State", sort: "state", layout: "w-33 pl-4 max-md:w-31 max-md:pr-0" },
  name: { title: "Cluster", sort: "name", layout: "max-md:pr-4 md:w-40" },
  managementCluster: { title: "Managed by", sort: "managementCluster", layout: "w-28 max-lg:hidden" },
  reason: { title: "Why", layout: "max-md:hidden" },
  version: { title: "Version", sort: "version", layout: "w-38 max-lg:hidden" },
  machines: { title: "Machines ready", sort: "machines", layout: "w-42 max-xl:hidden in-data-crowded:hidden" },
  since: { title: "For", sort: "since", layout: "w-30 pr-4 text-right max-md:hidden" },
} satisfies Record<string, Column>;

const LABEL_LAYOUT = "w-21 truncate max-xl:hidden";

/** With more than two labels, the count of Machines gives way, so that the reason keeps its room. */
export const isCrowded = (labels: readonly string[]): boolean => labels.length > 2;

/** The labels that the config names follow the cluster's name. */
export function columnsWith(labels: readonly string[]): Column[] {
  const { state, name, ...rest } = COLUMNS;
  return [state, name, ...labels.map((title) => ({ title, layout: LABEL_LAYOUT })), ...Object.values(rest)];
}

/** Rows have a fixed height, so the list's height follows from its length. A phone's rows also hold the reason. */
export const ROW_HEIGHTS = { wide: 56, phone: 96 };

/** The same heights as a class, so that the server's rows fit either screen. */
const ROW_HEIGHT_CLASS = "h-[56px] max-md:h-[96px]";

const cell = (column: keyof typeof COLUMNS) => `px-2 ${COLUMNS[column].layout}`;

/** Rows count from 1, and the head is the first. */
const rowIndex = (index: number) => index + 2;

export const ClusterRow = memo(function ClusterRow({ cluster, index }: { cluster: ClusterSummary; index: number }) {
  const { managementCluster, namespace, controlPlane, workers } = cluster;
  const { labels } = useFleet();
  const belowVersion = [cluster.workerVersion && `workers ${cluster.workerVersion}`, cluster.infrastructure]
    .filter(Boolean)
    .join(" · ");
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
        <p title={belowVersion} className="truncate text-xs text-muted">
          {belowVersion}
        </p>
      </td>
      <td className={`text-xs whitespace-nowrap text-muted ${cell("machines")}`}>
        {controlPlane && <p>{replicasText(controlPlane)} control plane</p>}
        <p>{replicasText(workers)} workers</p>
      </td>
      <td className={cell("since")}>
        <Elapsed {...cluster} />
        {cluster.dueAt && (
          <p className="flex justify-end text-xs font-medium text-warning">
            <PagesIn dueAt={cluster.dueAt} managementCluster={managementCluster} />
          </p>
        )}
      </td>
    </tr>
  );
});

function Why({ cluster, className }: { cluster: ClusterSummary; className: string }) {
  const { managementCluster, reason, severity, dueAt } = cluster;
  return (
    <p title={reason} className={`wrap-anywhere ${className}`}>
      {dueAt && (
        <span className="font-medium text-warning md:hidden">
          <PagesIn dueAt={dueAt} managementCluster={managementCluster} />:{" "}
        </span>
      )}
      {reason ?? <OpenFinding severity={severity} />}
    </p>
  );
}

/** Marks a finding that holds nothing up yet, such as certificates about to expire. */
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
