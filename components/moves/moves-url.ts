import { parseAsInteger, parseAsString, type inferParserType } from "nuqs/server";
import { validOffset } from "@/components/ui/offset";
import type { ViewRequest } from "@/server/queries";

export const MOVES_PER_PAGE = 5;
export const NAMESPACES_PER_PAGE = 20;

export const readinessUrl = { target: parseAsString };

export const movesUrl = {
  managementCluster: parseAsString.withDefault(""),
  offset: parseAsInteger.withDefault(0),
  /** The id of the move whose table is shown in full. */
  move: parseAsString,
  namespaceOffset: parseAsInteger.withDefault(0),
  /** With `source`, the namespace whose readiness is open. */
  namespace: parseAsString,
  source: parseAsString,
  ...readinessUrl,
};

type Url = inferParserType<typeof movesUrl>;

export interface NamespaceRef {
  managementCluster: string;
  namespace: string;
}

export const movesRequest = ({ managementCluster, offset, move }: Url) =>
  ({
    view: "moves",
    managementCluster: managementCluster || undefined,
    offset: validOffset(offset),
    limit: MOVES_PER_PAGE,
    unfolded: move?.slice(0, 100),
  }) satisfies ViewRequest;

export const namespacesRequest = ({ managementCluster, namespaceOffset }: Url) =>
  ({
    view: "namespaces",
    managementCluster: managementCluster || undefined,
    offset: validOffset(namespaceOffset),
    limit: NAMESPACES_PER_PAGE,
  }) satisfies ViewRequest;

export const readinessRequest = ({ managementCluster, namespace }: NamespaceRef, target: string | null) =>
  ({ view: "readiness", managementCluster, namespace, target: target || undefined }) satisfies ViewRequest;

export const openPlace = ({ source, namespace }: Url): NamespaceRef | undefined =>
  source && namespace ? { managementCluster: source, namespace } : undefined;
