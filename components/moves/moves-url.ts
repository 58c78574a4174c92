import { parseAsInteger, parseAsString, type inferParserType } from "nuqs/server";
import { labelSelectorUrl, validSelector } from "@/components/fleet/label-selector-url";
import { validOffset } from "@/components/ui/offset";
import type { ViewRequest } from "@/server/features/queries";

export const MOVES_PER_PAGE = 5;
export const NAMESPACES_PER_PAGE = 20;

export const readinessUrl = { target: parseAsString };

export const movesUrl = {
  managementCluster: parseAsString.withDefault(""),
  ...labelSelectorUrl,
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

export const movesRequest = ({ managementCluster, labelSelector, offset, move }: Url) =>
  ({
    view: "moves",
    managementCluster: managementCluster || undefined,
    labelSelector: validSelector(labelSelector),
    offset: validOffset(offset),
    limit: MOVES_PER_PAGE,
    unfolded: move?.slice(0, 100),
  }) satisfies ViewRequest;

export const namespacesRequest = ({ managementCluster, labelSelector, namespaceOffset }: Url) =>
  ({
    view: "namespaces",
    managementCluster: managementCluster || undefined,
    labelSelector: validSelector(labelSelector),
    offset: validOffset(namespaceOffset),
    limit: NAMESPACES_PER_PAGE,
  }) satisfies ViewRequest;

export const readinessRequest = ({ managementCluster, namespace }: NamespaceRef, target: string | null) =>
  ({ view: "readiness", managementCluster, namespace, target: target || undefined }) satisfies ViewRequest;

export const openPlace = ({ source, namespace }: Url): NamespaceRef | undefined =>
  source && namespace ? { managementCluster: source, namespace } : undefined;
