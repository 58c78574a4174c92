import { parseAsString } from "nuqs/server";
import { defineList, FLEET_FILTERS, parseAsOffset, type UrlOf } from "@/components/list/define-list";
import type { ViewRequest } from "@/server/features/queries";

export const NAMESPACES_PER_PAGE = 20;

export const readinessUrl = { target: parseAsString };

export const moveList = defineList({
  filters: FLEET_FILTERS,
  state: {
    /** The id of the move whose table is shown in full. */
    move: parseAsString,
    /** The page's second list, of namespaces, has a position of its own. */
    namespaceOffset: parseAsOffset,
    /** With `source`, the namespace whose readiness is open. */
    namespace: parseAsString,
    source: parseAsString,
    ...readinessUrl,
  },
  pageSize: 5,
});

type Url = UrlOf<typeof moveList>;

export interface NamespaceRef {
  managementCluster: string;
  namespace: string;
}

export const movesRequest = (url: Url) =>
  ({
    view: "moves",
    ...moveList.filterOf(url),
    ...moveList.pageOf(url),
    unfolded: url.move?.slice(0, 100),
  }) satisfies ViewRequest;

export const namespacesRequest = (url: Url) =>
  ({
    view: "namespaces",
    ...moveList.filterOf(url),
    offset: url.namespaceOffset,
    limit: NAMESPACES_PER_PAGE,
  }) satisfies ViewRequest;

export const readinessRequest = ({ managementCluster, namespace }: NamespaceRef, target: string | null) =>
  ({ view: "readiness", managementCluster, namespace, target: target || undefined }) satisfies ViewRequest;

export const openPlace = ({ source, namespace }: Url): NamespaceRef | undefined =>
  source && namespace ? { managementCluster: source, namespace } : undefined;
