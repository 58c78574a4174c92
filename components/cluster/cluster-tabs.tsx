import { useUrlState } from "@/components/ui/use-url-state";
import { CLUSTER_TABS, clusterUrl } from "./cluster-url";

const TITLES: Record<(typeof CLUSTER_TABS)[number], string> = {
  objects: "Objects",
  machines: "Machines",
  timeline: "Timeline",
  upgrade: "Upgrade readiness",
  move: "Move readiness",
};

export function ClusterTabs() {
  const { state: url, linkTo } = useUrlState(clusterUrl);
  return (
    <nav aria-label="This cluster" className="flex flex-wrap gap-x-5 max-sm:gap-x-3 border-b border-line">
      {CLUSTER_TABS.map((tab) => (
        <a
          key={tab}
          {...linkTo({ tab }, { history: tab === url.tab ? "replace" : "push" })}
          aria-current={tab === url.tab ? "true" : undefined}
          className="-mb-px border-b-2 border-transparent py-1.5 text-muted hover:text-ink aria-[current]:border-accent aria-[current]:font-semibold aria-[current]:text-ink"
        >
          {TITLES[tab]}
        </a>
      ))}
    </nav>
  );
}
