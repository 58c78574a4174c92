"use client";

import { usePathname } from "next/navigation";
import { useEffect, useRef, type ReactNode } from "react";
import { FleetProvider } from "@/components/fleet/fleet-context";
import { LiveProvider, useConnectionStatus } from "@/components/live/live-provider";
import { useLockout } from "@/components/live/lockout";
import { IsDatabaseInMemory } from "@/components/silences/silence-dialog";
import { DialogProvider } from "@/components/ui/dialog";
import { ignoreDoubleClicks } from "@/components/ui/double-click";
import { UrlStateProvider } from "@/components/ui/url-state-provider";
import type { WhoAmI } from "@/lib/api/identity";
import { LostBanner, SignInToWriteBanner, SourceBanners, TroubleBanners } from "./banners";
import { HeaderBar, TabViews } from "./header";

export function Providers({ renderedAt, children }: { renderedAt: number; children: ReactNode }) {
  return (
    <UrlStateProvider>
      <LiveProvider renderedAt={renderedAt}>{children}</LiveProvider>
    </UrlStateProvider>
  );
}

interface Props {
  me: WhoAmI;
  isDatabaseInMemory: boolean;
  children: ReactNode;
}

export function Shell({ me, isDatabaseInMemory, children }: Props) {
  useReloadOnLockout();
  useEffect(() => ignoreDoubleClicks(), []);
  const isLost = useConnectionStatus() === "lost";
  return (
    <FleetProvider>
      <a href="#main" className="control absolute -top-10 left-2 z-30 content-center focus:top-2">
        Skip to content
      </a>
      <header>
        <HeaderBar me={me} />
        <SourceBanners />
        <TroubleBanners />
        <SignInToWriteBanner me={me} />
      </header>
      {isLost && <LostBanner />}
      <div className={isLost ? "grow hatched" : undefined}>
        <main id="main" className="page-width flex flex-col gap-4 pt-6 pb-12">
          <TabViews />
          <IsDatabaseInMemory value={isDatabaseInMemory}>
            <DialogProvider>{children}</DialogProvider>
          </IsDatabaseInMemory>
        </main>
      </div>
    </FleetProvider>
  );
}

/** A link replaces the page but keeps the header, which after a lockout names someone who is not signed in. */
function useReloadOnLockout(): void {
  const pathname = usePathname();
  const isLockedOut = useLockout() !== undefined;
  const lastOwnPath = useRef(pathname);
  useEffect(() => {
    if (pathname === "/sign-in" || (isLockedOut && pathname !== lastOwnPath.current)) location.reload();
    else lastOwnPath.current = pathname;
  }, [pathname, isLockedOut]);
}
