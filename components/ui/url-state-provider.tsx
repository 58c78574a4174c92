import { usePathname, useSearchParams } from "next/navigation";
import {
  renderQueryString,
  unstable_createAdapterProvider as createAdapterProvider,
  type unstable_AdapterInterface as Adapter,
} from "nuqs/adapters/custom";
import { NuqsAdapter as StockAdapter } from "nuqs/adapters/next/app";
import {
  createContext,
  startTransition,
  use,
  useLayoutEffect,
  useMemo,
  useOptimistic,
  useRef,
  type ReactNode,
} from "react";

const AdapterContext = createContext<Adapter | null>(null);
const ShownQueryAdapter = createAdapterProvider(() => use(AdapterContext)!);

/**
 * Connects `useUrlState` to Next's router. The adapter that nuqs ships builds each change on the address bar.
 * But the router puts an older query there when its rendering falls behind the typing, which loses keystrokes.
 * This one builds on the query that the page shows.
 */
export function UrlStateProvider({ children }: { children: ReactNode }) {
  const pathname = usePathname();
  const [searchParams, showAheadOfRouter] = useOptimistic<URLSearchParams>(useSearchParams());
  const shown = useRef(searchParams);
  useLayoutEffect(() => {
    shown.current = searchParams;
  });

  const adapter = useMemo<Adapter>(
    () => ({
      pathname,
      searchParams,
      getSearchParamsSnapshot: () => new URLSearchParams(shown.current),
      updateUrl(search, options) {
        const url = location.pathname + renderQueryString(search) + location.hash;
        startTransition(() => {
          showAheadOfRouter(search);
          history[`${options.history}State`](null, "", url);
        });
      },
      // Safari limits how often a page may write its URL, and the router repeats each write.
      rateLimitFactor: 3,
    }),
    [pathname, searchParams, showAheadOfRouter],
  );

  // A change waits a moment for its turn. The stock adapter stays to drop it if the user goes Back or follows a link.
  return (
    <StockAdapter>
      <AdapterContext value={adapter}>
        <ShownQueryAdapter>{children}</ShownQueryAdapter>
      </AdapterContext>
    </StockAdapter>
  );
}
