import { STATE_WORDS } from "@/components/fleet/cluster-status";
import { useFleet } from "@/components/fleet/fleet-context";
import { useUrlState } from "@/components/ui/use-url-state";
import type { StateCounts } from "@/lib/api/views";
import { CLUSTER_STATES } from "@/lib/api/vocabulary";
import { clustersUrl, LONGEST_SEARCH } from "./clusters-url";

export function ClusterFilters({ states }: { states: StateCounts | undefined }) {
  const { state: url, setState, linkTo } = useUrlState(clustersUrl);
  // A link may name one that is gone. It stays in the list, so that the filter in force is visible.
  const names = new Set([...useFleet().managementClusters.map(({ name }) => name), url.managementCluster]);
  const total = states && CLUSTER_STATES.reduce((sum, state) => sum + states[state], 0);

  return (
    <form
      role="search"
      aria-label="Clusters"
      onSubmit={(event) => event.preventDefault()}
      className="flex flex-wrap gap-2"
    >
      <input
        type="search"
        name="search"
        aria-label="Search clusters"
        placeholder="Name, namespace, provider or version"
        maxLength={LONGEST_SEARCH}
        autoComplete="off"
        spellCheck={false}
        value={url.search}
        onChange={(event) => void setState({ search: event.target.value })}
        className="control w-full sm:w-76"
      />
      <select
        name="managementCluster"
        aria-label="Management cluster"
        value={url.managementCluster}
        onChange={(event) => void setState({ managementCluster: event.target.value })}
        className="control mr-auto w-full sm:w-56"
      >
        <option value="">All management clusters</option>
        {[...names].filter(Boolean).map((name) => (
          <option key={name} value={name}>
            {name}
          </option>
        ))}
      </select>
      <div role="group" aria-label="State" className="flex flex-wrap gap-1">
        {[null, ...CLUSTER_STATES].map((state) => (
          <a
            key={state ?? "all"}
            {...linkTo({ state })}
            aria-current={state === url.state ? "true" : undefined}
            className="h-8 content-center rounded-md border border-transparent px-2.5 text-muted hover:text-ink aria-[current]:border-line-strong aria-[current]:bg-surface aria-[current]:font-medium aria-[current]:text-ink"
          >
            {state ? STATE_WORDS[state] : "All"}{" "}
            <span className="text-xs tabular-nums">{state ? states?.[state] : total}</span>
          </a>
        ))}
      </div>
    </form>
  );
}
