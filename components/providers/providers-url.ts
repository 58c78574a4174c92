import { defineList, parseAsText, type UrlOf } from "@/components/list/define-list";
import type { ViewRequest } from "@/server/features/queries";

export const providerList = defineList({ filters: { managementCluster: parseAsText }, pageSize: 4 });

export const providersRequest = (url: UrlOf<typeof providerList>) =>
  ({
    view: "providers",
    outagesFirst: true,
    ...providerList.filterOf(url),
    ...providerList.pageOf(url),
  }) satisfies ViewRequest;
