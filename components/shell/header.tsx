import { usePathname } from "next/navigation";
import { useFleet } from "@/components/fleet/fleet-context";
import { isFullyRead } from "@/components/fleet/sync-status";
import type { ConnectionStatus } from "@/components/live/connection";
import { useConnectionStatus } from "@/components/live/live-provider";
import { LOCKOUTS, useLockout } from "@/components/live/lockout";
import { TABS, withBasePath } from "@/components/paths";
import { Icon, type IconName } from "@/components/ui/icon";
import { Link } from "@/components/ui/link";
import type { WhoAmI } from "@/lib/api/identity";
import type { FleetView } from "@/lib/api/views";
import { AccountLinks } from "./account-links";
import { FleetSearch } from "./search";

export function HeaderBar({ me }: { me: WhoAmI }) {
  return (
    <div className="flex flex-wrap items-center gap-x-4 border-b border-line bg-surface px-4 sm:px-8 xl:gap-x-5">
      <span className="py-2 text-base font-bold tracking-tight sm:max-xl:mr-auto">Refloat</span>
      <Navigation />
      <FleetSearch />
      {/* The status page is a document of its own, which the router cannot load. */}
      <a href={withBasePath("/status")} className="py-2 text-xs whitespace-nowrap text-muted hover:text-ink">
        Status page
      </a>
      <LiveIndicator />
      <AccountLinks me={me} />
    </div>
  );
}

function Navigation() {
  const section = `/${usePathname().split("/")[1]}`;
  return (
    <nav
      aria-label="Main"
      className="flex flex-wrap gap-x-1.5 max-xl:order-last max-xl:w-full max-sm:text-xs sm:gap-x-6 xl:mr-auto"
    >
      {Object.entries(TABS).map(([name, views]) => {
        const paths = Object.values(views);
        return (
          <Link
            key={name}
            href={paths[0] ?? "/"}
            aria-current={paths.includes(section) ? "page" : undefined}
            className="-mb-px flex h-10 items-center justify-center border-y-2 border-transparent text-muted hover:text-ink aria-[current]:border-b-accent aria-[current]:font-semibold aria-[current]:text-ink max-sm:grow xl:h-13"
          >
            {name}
          </Link>
        );
      })}
    </nav>
  );
}

/** Links to the other views of the current tab, if it has several. */
export function TabViews() {
  const pathname = usePathname();
  const views = Object.values(TABS)
    .map((tab) => Object.entries(tab))
    .find((tab) => tab.some(([, path]) => path === pathname));
  if (!views || views.length === 1) return null;
  return (
    <nav aria-label="Views" className="-mt-2 flex flex-wrap gap-1">
      {views.map(([name, path]) => (
        <Link key={path} href={path} aria-current={path === pathname ? "page" : undefined} className="chip">
          {name}
        </Link>
      ))}
    </nav>
  );
}

interface Look {
  word: string;
  icon: IconName;
  colour?: string;
}

function lookOf(status: ConnectionStatus, { managementClusters }: FleetView): Look {
  if (status === "lost") return { word: "Offline", icon: "diamond", colour: "text-critical" };
  if (status !== "live") return { word: "Connecting", icon: "ring" };
  if (managementClusters.every(({ mode }) => mode === "dump")) return { word: "Dump", icon: "pause" };
  if (managementClusters.every(isFullyRead)) return { word: "Live", icon: "dot", colour: "text-live" };
  const seesAnything = managementClusters.some(
    ({ syncStatus }) => syncStatus === "connected" || syncStatus === "partial",
  );
  return { word: seesAnything ? "Partly live" : "No live data", icon: "triangle", colour: "text-warning" };
}

function LiveIndicator() {
  const { word, icon, colour } = lookOf(useConnectionStatus(), useFleet());
  const lockout = useLockout();
  return (
    <p
      role="status"
      aria-label="Connection"
      className="flex items-center justify-end gap-1.5 text-xs text-muted sm:min-w-22"
    >
      <span className={colour}>
        <Icon name={icon} />
      </span>
      {lockout ? LOCKOUTS[lockout].label : word}
    </p>
  );
}
