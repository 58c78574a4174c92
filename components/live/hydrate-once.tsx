"use client";

import { HydrationBoundary, useQueryClient, type DehydratedState } from "@tanstack/react-query";
import { useEffect, useMemo, useState, type ReactNode } from "react";
import { ALL_VIEWS } from "./view-key";

const hydrated = new WeakSet<DehydratedState>();

/** On Back and Forward, Next renders a page from what the server sent on the first visit. Those views are too old. */
export function HydrateOnce({ state, children }: { state: DehydratedState; children: ReactNode }) {
  const isRevisit = useMemo(() => hydrated.has(state), [state]);
  useEffect(() => void hydrated.add(state), [state]);
  return (
    <HydrationBoundary state={isRevisit ? undefined : state}>
      {children}
      {isRevisit && <RoomToScroll />}
    </HydrationBoundary>
  );
}

/** The browser restores the scroll position at once, so the page must be long enough until its views have loaded. */
function RoomToScroll() {
  const client = useQueryClient();
  const [hasLoaded, setHasLoaded] = useState(false);
  useEffect(() => {
    if (hasLoaded) return;
    const check = () => client.isFetching({ queryKey: ALL_VIEWS }) === 0 && setHasLoaded(true);
    const timer = setTimeout(check);
    const unsubscribe = client.getQueryCache().subscribe(({ type }) => type === "updated" && setTimeout(check));
    return () => {
      clearTimeout(timer);
      unsubscribe();
    };
  }, [client, hasLoaded]);
  return hasLoaded ? null : <div className="absolute top-0 h-[1000000px] w-px [overflow-anchor:none]" />;
}
