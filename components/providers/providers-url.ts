import { createSerializer, parseAsInteger, parseAsString, type inferParserType } from "nuqs/server";
import { validOffset } from "@/components/ui/offset";
import type { ViewRequest } from "@/server/features/queries";

export const REPORTS_PER_PAGE = 4;

export const providersUrl = { managementCluster: parseAsString.withDefault(""), offset: parseAsInteger.withDefault(0) };

export const providersPath = (managementCluster: string): string =>
  createSerializer(providersUrl)("/providers", { managementCluster });

export const providersRequest = ({ managementCluster, offset }: inferParserType<typeof providersUrl>) =>
  ({
    view: "providers",
    managementCluster: managementCluster || undefined,
    outagesFirst: true,
    offset: validOffset(offset),
    limit: REPORTS_PER_PAGE,
  }) satisfies ViewRequest;
