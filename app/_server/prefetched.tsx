import { dehydrate, QueryClient } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { PolledKey } from "@/components/live/api";
import { HydrateOnce } from "@/components/live/hydrate-once";
import { viewKey } from "@/components/live/view-key";
import type { ViewRequest } from "@/server/features/queries";
import { requireAccess } from "./access";

interface Props {
  /** The stream keeps these current. */
  views?: ViewRequest[];
  /** Each as `polled` gives it. If one cannot be read here, the browser asks and shows why. */
  polled?: { queryKey: PolledKey }[];
  children: ReactNode;
}

/** Renders `children` on the server with their data loaded. */
export async function Prefetched({ views = [], polled = [], children }: Props) {
  const { fleet, ask } = await requireAccess();
  const client = new QueryClient();
  for (const { queryKey } of polled) await client.prefetchQuery({ queryKey, queryFn: () => ask(...queryKey) });
  for (const request of views) client.setQueryData(viewKey(request), fleet.view(request));
  return <HydrateOnce state={dehydrate(client)}>{children}</HydrateOnce>;
}
