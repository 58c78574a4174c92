"use client";

import { HydrationBoundary, useQueryClient, type DehydratedState } from "@tanstack/react-query";
import { useEffect, useMemo, useState, type ReactNode } from "react";

const hydrated = new WeakSet<DehydratedState>();

/** On Back and Forward, Next renders a page from what the server sent on the first visit. That data is too old. */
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

/** The browser restores the scroll position at once, so the page must be long enough until its data has loaded. */
function RoomToScroll() {
  const client = useQueryClient();
  const [hasLoaded, setHasLoaded] = useState(false);
  useEffect(() => {
    if (hasLoaded) return;
    const check = () => client.isFetching() === 0 && setHasLoaded(true);
    const timer = setTimeout(check);
    const unsubscribe = client.getQueryCache().subscribe(({ type }) => type === "updated" && setTimeout(check));
    return () => {
      clearTimeout(timer);
      unsubscribe();
    };
  }, [client, hasLoaded]);
  return hasLoaded ? null : <div className="absolute top-0 h-[1000000px] w-px [overflow-anchor:none]" />;
}
