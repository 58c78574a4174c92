import { useFleet } from "@/components/fleet/fleet-context";
import { Icon } from "@/components/ui/icon";
import { useUrlState } from "@/components/ui/use-url-state";
import { clustersUrl } from "./clusters-url";
import { columnsWith } from "./columns";

export function ClusterTableHead() {
  const { state: url, linkTo } = useUrlState(clustersUrl);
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
