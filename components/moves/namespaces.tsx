import { useView } from "@/components/live/use-view";
import { Icon } from "@/components/ui/icon";
import { Pager } from "@/components/ui/pager";
import { Empty, Pending } from "@/components/ui/placeholder";
import { Status } from "@/components/ui/status";
import { useUrlState } from "@/components/ui/use-url-state";
import type { NamespaceRow } from "@/lib/api/views";
import { count } from "@/lib/api/words";
import { movesUrl, NAMESPACES_PER_PAGE, namespacesRequest, openPlace, type NamespaceRef } from "./moves-url";
import { Readiness } from "./readiness";

const isAt = (row: NamespaceRef, place: NamespaceRef | undefined): boolean =>
  row.managementCluster === place?.managementCluster && row.namespace === place.namespace;

export function Namespaces() {
  const { state: url, linkTo } = useUrlState(movesUrl);
  const { data: view, error } = useView(namespacesRequest(url), { keepPrevious: true });
  if (!view) return <Pending what="the namespaces" error={error} />;
  if (view.total === 0) return <Empty>Refloat sees no cluster here.</Empty>;
  const open = openPlace(url);
  // Rows change places as advisories come and go, and the one being read must not vanish with that.
  const elsewhere = open && !view.rows.some((row) => isAt(row, open)) ? open : undefined;
  return (
    <>
      {elsewhere && <Readiness {...elsewhere} />}
      <ul className="panel divide-y divide-line overflow-hidden">
        {view.rows.map((row) => (
          <NamespaceLine key={`${row.managementCluster} ${row.namespace}`} row={row} isOpen={isAt(row, open)} />
        ))}
      </ul>
      <Pager
        label="Pages of namespaces"
        offset={view.offset}
        total={view.total}
        size={NAMESPACES_PER_PAGE}
        linkTo={(namespaceOffset) => linkTo({ namespaceOffset, source: null, namespace: null, target: null })}
      />
    </>
  );
}

function NamespaceLine({ row, isOpen }: { row: NamespaceRow; isOpen: boolean }) {
  const { managementCluster, namespace, clusters, advisories } = row;
  const { linkTo } = useUrlState(movesUrl);
  const toggle = isOpen ? { source: null, namespace: null } : { source: managementCluster, namespace };
  return (
    <li>
      <div className="relative flex items-center gap-4 px-4 py-2 hover:bg-page">
        <div className="flex grow flex-wrap items-center gap-x-4 wrap-anywhere">
          <a
            {...linkTo({ ...toggle, target: null })}
            aria-expanded={isOpen}
            className="font-semibold after:absolute after:inset-0 md:w-72"
          >
            <span className="font-normal text-muted">{managementCluster} /</span> {namespace}
          </a>
          <span className="text-xs text-muted md:w-24">{count(clusters, "cluster")}</span>
          {advisories > 0 && <Status tone="warning">A move would leave something behind</Status>}
        </div>
        <Icon name={isOpen ? "up" : "down"} />
      </div>
      {isOpen && (
        <div className="border-t border-line bg-page p-2 sm:p-4">
          <Readiness managementCluster={managementCluster} namespace={namespace} />
        </div>
      )}
    </li>
  );
}
