import { useWindowVirtualizer } from "@tanstack/react-virtual";
import { useEffect, useState, useSyncExternalStore } from "react";
import { useFleet } from "@/components/fleet/fleet-context";
import { useList } from "@/components/list/use-list";
import { clusterPath } from "@/components/paths";
import { Icon } from "@/components/ui/icon";
import type { View } from "@/server/features/queries";
import { ClusterRow, columnsWith, isCrowded, LoadingRow, ROW_HEIGHTS } from "./cluster-row";
import { clusterList } from "./clusters-url";

/** The server has no window to measure, so it renders enough for a tall one. */
const SERVER_WINDOW = { width: 0, height: 32 * ROW_HEIGHTS.wide };

const neverChanges = () => () => {};

interface Props {
  view: View<"clusters">;
  /** Called with the index of the first row that is drawn. */
  onScroll: (firstRow: number) => void;
}

export function ClusterTable({ view, onScroll }: Props) {
  const [body, setBody] = useState<HTMLElement | null>(null);
  const { labels } = useFleet();
  const rowHeight = useIsPhone() ? ROW_HEIGHTS.phone : ROW_HEIGHTS.wide;
  const isFromServer = useSyncExternalStore(
    neverChanges,
    () => false,
    () => true,
  );
  const virtualizer = useWindowVirtualizer({
    count: view.total,
    estimateSize: () => rowHeight,
    overscan: 10,
    initialRect: SERVER_WINDOW,
    // After Back, the browser has restored the position before the table is there.
    initialOffset: () => (isFromServer ? 0 : scrollY),
    scrollMargin: body?.parentElement?.offsetTop ?? 0,
  });
  useEffect(() => virtualizer.measure(), [virtualizer, rowHeight]);
  const rows = virtualizer.getVirtualItems().map(({ index }) => index);
  const firstRow = rows[0] ?? 0;
  useEffect(() => onScroll(firstRow), [onScroll, firstRow]);

  return (
    <div className="panel overflow-hidden [overflow-anchor:none]">
      <table
        data-crowded={isCrowded(labels) || undefined}
        aria-label="Clusters"
        aria-rowcount={view.total + 1}
        className="w-full table-fixed"
      >
        <ClusterTableHead />
        <tbody ref={setBody}>
          <Spacer height={firstRow * rowHeight} />
          {rows.map((index) => {
            const cluster = view.clusters[index - view.offset];
            return cluster ? (
              <ClusterRow key={clusterPath(cluster)} cluster={cluster} index={index} />
            ) : (
              <LoadingRow key={index} index={index} />
            );
          })}
          <Spacer height={(view.total - firstRow - rows.length) * rowHeight} />
        </tbody>
      </table>
    </div>
  );
}

/** The height is set as an attribute, because a strict Content-Security-Policy drops inline styles. */
function Spacer({ height }: { height: number }) {
  if (height <= 0) return null;
  return (
    <tr aria-hidden>
      <td height={height} />
    </tr>
  );
}

function ClusterTableHead() {
  const { url, linkTo } = useList(clusterList);
  const { labels } = useFleet();
  const isAscending = url.order === "asc";
  return (
    <thead className="text-left text-xs text-muted">
      <tr aria-rowindex={1}>
        {columnsWith(labels).map(({ title, sort, layout }) => {
          const isSorted = sort === url.sort;
          return (
            <th
              key={title}
              title={title}
              scope="col"
              aria-sort={isSorted ? (isAscending ? "ascending" : "descending") : undefined}
              className={`px-2 py-1.5 font-medium ${layout}`}
            >
              {sort ? (
                <a
                  {...linkTo({ sort, order: isSorted && isAscending ? "desc" : "asc" })}
                  className={`inline-flex items-center gap-1 py-0.5 hover:text-ink ${isSorted ? "text-ink" : ""}`}
                >
                  {title}
                  {isSorted && <Icon name={isAscending ? "up" : "down"} />}
                </a>
              ) : (
                title
              )}
            </th>
          );
        })}
      </tr>
    </thead>
  );
}

/** Tailwind's `max-md`. */
const phone = () => matchMedia("(width < 48rem)");

function subscribeToPhone(listener: () => void) {
  const query = phone();
  query.addEventListener("change", listener);
  return () => query.removeEventListener("change", listener);
}

const useIsPhone = (): boolean =>
  useSyncExternalStore(
    subscribeToPhone,
    () => phone().matches,
    () => false,
  );
