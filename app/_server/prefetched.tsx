import { dehydrate, QueryClient, type QueryKey } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { HydrateOnce } from "@/components/live/hydrate-once";
import { viewKey } from "@/components/live/view-key";
import type { ViewRequest } from "@/server/queries";
import type { Access } from "./access";

interface Props {
  fleet: Access["fleet"];
  views: ViewRequest[];
  /** Holds what else the page has read. */
  client?: QueryClient;
  children: ReactNode;
}

/** Renders `children` on the server with these views loaded. From then on the stream keeps them current. */
export function Prefetched({ fleet, views, client = new QueryClient(), children }: Props) {
  for (const request of views) client.setQueryData(viewKey(request), fleet.view(request));
  return <HydrateOnce state={dehydrate(client)}>{children}</HydrateOnce>;
}

/** Renders `children` on the server with this polled query loaded. If that fails, the browser asks and shows why. */
export async function withPolled(queryKey: QueryKey, read: () => Promise<unknown>, children: ReactNode) {
  const client = new QueryClient();
  await client.prefetchQuery({ queryKey, queryFn: read });
  return <HydrateOnce state={dehydrate(client)}>{children}</HydrateOnce>;
}
