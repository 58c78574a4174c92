import { defineList, parseAsText, type UrlOf } from "@/components/list/define-list";
import type { ViewRequest } from "@/server/features/queries";

export const windowList = defineList({ filters: { labelSelector: parseAsText }, pageSize: 20 });

export const windowsRequest = (url: UrlOf<typeof windowList>) =>
  ({ view: "maintenanceWindows", ...windowList.filterOf(url), ...windowList.pageOf(url) }) satisfies ViewRequest;
