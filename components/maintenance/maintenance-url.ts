import { parseAsInteger, type inferParserType } from "nuqs/server";
import { labelSelectorUrl, validSelector } from "@/components/fleet/label-selector-url";
import { validOffset } from "@/components/ui/offset";
import type { ViewRequest } from "@/server/features/queries";

export const WINDOWS_PER_PAGE = 20;

export const maintenanceUrl = { ...labelSelectorUrl, offset: parseAsInteger.withDefault(0) };

export const windowsRequest = ({ labelSelector, offset }: inferParserType<typeof maintenanceUrl>) =>
  ({
    view: "maintenanceWindows",
    labelSelector: validSelector(labelSelector),
    offset: validOffset(offset),
    limit: WINDOWS_PER_PAGE,
  }) satisfies ViewRequest;
