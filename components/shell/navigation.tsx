import { usePathname } from "next/navigation";
import { withBasePath } from "@/components/ui/base-path";
import { Link } from "@/components/ui/link";

const PAGES = [
  { name: "Triage", href: "/" },
  { name: "Clusters", href: "/clusters" },
  { name: "Upgrades", href: "/upgrades" },
  { name: "Rollouts", href: "/rollouts" },
  { name: "Incidents", href: "/incidents" },
  { name: "Moves", href: "/moves" },
  { name: "Providers", href: "/providers" },
  { name: "Activity", href: "/activity" },
];

const TAB =
  "-mb-px flex h-10 items-center xl:h-13 border-y-2 border-transparent text-muted hover:text-ink aria-[current]:border-b-accent aria-[current]:font-semibold aria-[current]:text-ink";

export function Navigation() {
  const section = `/${usePathname().split("/")[1]}`;
  return (
    <nav
      aria-label="Main"
      className="flex flex-wrap gap-x-1 max-xl:order-last max-xl:w-full max-sm:grid max-sm:grid-cols-5 max-sm:justify-items-start max-sm:text-xs sm:gap-x-6 xl:mr-auto"
    >
      {PAGES.map(({ name, href }) => (
        <Link key={href} href={href} aria-current={href === section ? "page" : undefined} className={TAB}>
          {name}
        </Link>
      ))}
      {/* A document of its own, which the router cannot load. */}
      <a href={withBasePath("/status")} className={TAB}>
        Status
      </a>
    </nav>
  );
}
