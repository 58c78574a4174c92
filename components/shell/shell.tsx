"use client";

import type { ReactNode } from "react";
import { AccountLinks } from "@/components/account/account-links";
import { useReloadOnLockout } from "@/components/account/use-reload-on-lockout";
import { FleetProvider } from "@/components/fleet/fleet-context";
import { useConnectionStatus } from "@/components/live/live-provider";
import { RemedyProvider } from "@/components/remedy/remedy-context";
import { IsDatabaseInMemory } from "@/components/silence/database-context";
import type { WhoAmI } from "@/lib/api/identity";
import { ClusterSearch } from "./cluster-search";
import { LiveIndicator } from "./live-indicator";
import { LostBanner } from "./lost-banner";
import { Navigation } from "./navigation";
import { SourceBanners } from "./source-banners";
import { TroubleBanners } from "./trouble-banners";

interface Props {
  me: WhoAmI;
  isDatabaseInMemory: boolean;
  children: ReactNode;
}

export function Shell({ me, isDatabaseInMemory, children }: Props) {
  useReloadOnLockout();
  const isLost = useConnectionStatus() === "lost";
  return (
    <FleetProvider>
      <a href="#main" className="control absolute -top-10 left-2 z-30 content-center focus:top-2">
        Skip to content
      </a>
      <header>
        <div className="flex flex-wrap items-center gap-x-4 xl:gap-x-6 border-b border-line bg-surface px-4 sm:px-8">
          <span className="text-base font-bold tracking-tight sm:max-xl:mr-auto">Refloat</span>
          <Navigation />
          <ClusterSearch />
          <LiveIndicator />
          <AccountLinks me={me} />
        </div>
        <SourceBanners />
        <TroubleBanners />
      </header>
      {isLost && <LostBanner />}
      <div className={isLost ? "grow hatched" : undefined}>
        <main id="main" className="page-width flex flex-col gap-4 pt-6 pb-12">
          <IsDatabaseInMemory value={isDatabaseInMemory}>
            <RemedyProvider>{children}</RemedyProvider>
          </IsDatabaseInMemory>
        </main>
      </div>
    </FleetProvider>
  );
}
