import { usePathname, useSearchParams } from "next/navigation";
import {
  renderQueryString,
  unstable_createAdapterProvider as createAdapterProvider,
  type unstable_AdapterInterface as Adapter,
} from "nuqs/adapters/custom";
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
const NuqsAdapter = createAdapterProvider(() => use(AdapterContext)!);

/**
 * Connects `useUrlState` to Next's router. The adapter that nuqs ships builds each change on the address bar.
 * But the router puts an older query there when its rendering falls behind the typing, which loses keystrokes.
 * This one builds on the query that the page shows.
 */
export function UrlStateProvider({ children }: { children: ReactNode }) {
  const pathname = usePathname();
  const [searchParams, showAheadOfRouter] = useOptimistic<URLSearchParams>(useSearchParams());
  const shown = useRef({ pathname, searchParams });
  useLayoutEffect(() => {
    shown.current = { pathname, searchParams };
  });

  const adapter = useMemo<Adapter>(
    () => ({
      pathname,
      searchParams,
      getSearchParamsSnapshot: () => new URLSearchParams(shown.current.searchParams),
      updateUrl(search, options) {
        // A change waits a moment for its turn, and the user may have left its page since.
        if (shown.current.pathname !== pathname) return;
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

  return (
    <AdapterContext value={adapter}>
      <NuqsAdapter>{children}</NuqsAdapter>
    </AdapterContext>
  );
}
