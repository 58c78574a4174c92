import { useWindowVirtualizer } from "@tanstack/react-virtual";
import { useEffect, useState } from "react";
import { clusterPath } from "@/components/cluster/cluster-url";
import type { ClustersView } from "@/lib/api/views";
import { ClusterRow, LoadingRow } from "./cluster-row";
import { ClusterTableHead } from "./cluster-table-head";
import { ROW_HEIGHT } from "./columns";

/** The server has no window to measure, so it renders enough for a tall one. */
const SERVER_WINDOW = { width: 0, height: 32 * ROW_HEIGHT };

interface Props {
  view: ClustersView;
  /** Told the index of the first row that is drawn. */
  onScroll: (firstRow: number) => void;
}

export function ClusterTable({ view, onScroll }: Props) {
  const [body, setBody] = useState<HTMLElement | null>(null);
  const virtualizer = useWindowVirtualizer({
    count: view.total,
    estimateSize: () => ROW_HEIGHT,
    overscan: 10,
    initialRect: SERVER_WINDOW,
    initialOffset: 0,
    scrollMargin: body?.parentElement?.offsetTop ?? 0,
  });
  const rows = virtualizer.getVirtualItems().map(({ index }) => index);
  const firstRow = rows[0] ?? 0;
  useEffect(() => onScroll(firstRow), [onScroll, firstRow]);

  return (
    <div className="panel overflow-hidden [overflow-anchor:none]">
      <table aria-label="Clusters" aria-rowcount={view.total + 1} className="w-full table-fixed">
        <ClusterTableHead />
        <tbody ref={setBody}>
          <Spacer rows={firstRow} />
          {rows.map((index) => {
            const cluster = view.clusters[index - view.offset];
            return cluster ? (
              <ClusterRow key={clusterPath(cluster)} cluster={cluster} index={index} />
            ) : (
              <LoadingRow key={index} index={index} />
            );
          })}
          <Spacer rows={view.total - firstRow - rows.length} />
        </tbody>
      </table>
    </div>
  );
}

/** Uses the attribute, because a strict Content-Security-Policy drops inline styles. */
function Spacer({ rows }: { rows: number }) {
  if (rows <= 0) return null;
  return (
    <tr aria-hidden>
      <td height={rows * ROW_HEIGHT} />
    </tr>
  );
}
