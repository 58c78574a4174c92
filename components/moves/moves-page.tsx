"use client";

import { ListPage } from "@/components/list/list-page";
import { Pager, Rows } from "@/components/list/rows";
import { useList } from "@/components/list/use-list";
import { useView } from "@/components/live/use-view";
import { Section } from "@/components/ui/headings";
import { Icon } from "@/components/ui/icon";
import { Status } from "@/components/ui/status";
import { count } from "@/lib/api/words";
import type { View } from "@/server/features/queries";
import { MoveCard } from "./move-card";
import {
  moveList,
  movesRequest,
  NAMESPACES_PER_PAGE,
  namespacesRequest,
  openPlace,
  type NamespaceRef,
} from "./moves-url";
import { Readiness } from "./readiness";

export function MovesPage() {
  const list = useList(moveList);
  const query = useView(movesRequest(list.url), { keepPrevious: true });
  return (
    <ListPage title="Moves" isLive list={list}>
      <Section title="Running and failed moves">
        <Rows
          list={list}
          query={query}
          paging={{ ...list.paging, label: "Pages of moves" }}
          what="the moves"
          empty="Refloat sees no running or failed move."
          noMatch="Refloat sees no running or failed move that matches."
        >
          {(page) => page.rows.map((move) => <MoveCard key={move.id} move={move} />)}
        </Rows>
      </Section>
      <Section title="Readiness by namespace">
        <Namespaces />
      </Section>
    </ListPage>
  );
}

const isAt = (row: NamespaceRef, place: NamespaceRef | undefined): boolean =>
  row.managementCluster === place?.managementCluster && row.namespace === place.namespace;

function Namespaces() {
  const list = useList(moveList);
  const query = useView(namespacesRequest(list.url), { keepPrevious: true });
  const open = openPlace(list.url);
  return (
    <Rows list={list} query={query} what="the namespaces" empty="Refloat sees no cluster here.">
      {(page) => (
        <>
          {/* Rows change places as advisories come and go, and the one being read must not vanish with that. */}
          {open && !page.rows.some((row) => isAt(row, open)) && <Readiness {...open} />}
          <ul className="panel divide-y divide-line overflow-hidden">
            {page.rows.map((row) => (
              <NamespaceLine key={`${row.managementCluster} ${row.namespace}`} row={row} isOpen={isAt(row, open)} />
            ))}
          </ul>
          <Pager
            label="Pages of namespaces"
            page={page}
            size={NAMESPACES_PER_PAGE}
            linkTo={(namespaceOffset) => list.linkTo({ namespaceOffset, source: null, namespace: null, target: null })}
          />
        </>
      )}
    </Rows>
  );
}

function NamespaceLine({ row, isOpen }: { row: View<"namespaces">["rows"][number]; isOpen: boolean }) {
  const { managementCluster, namespace, clusters, advisories } = row;
  const { linkTo } = useList(moveList);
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
