import { useCombobox } from "downshift";
import { useRouter } from "next/navigation";
import { useState, type SyntheticEvent } from "react";
import { clusterPath } from "@/components/cluster/cluster-url";
import { clustersPath, LONGEST_SEARCH } from "@/components/clusters/clusters-url";
import { ClusterStatus } from "@/components/fleet/cluster-status";
import { useView } from "@/components/live/use-view";
import { withBasePath } from "@/components/ui/base-path";
import { Name } from "@/components/ui/name";
import type { ClusterSummary } from "@/lib/api/clusters";
import type { ClustersView } from "@/lib/api/views";
import { useSlashToFocus } from "./use-slash-to-focus";

const MOST_SUGGESTIONS = 8;

/** Enter opens the highlighted cluster, or the only match. Otherwise it lists every match. */
export function ClusterSearch() {
  const router = useRouter();
  const input = useSlashToFocus();
  const [text, setText] = useState("");
  const search = text.trim();
  const { data, error, isPlaceholderData } = useView(
    { view: "clusters", search, offset: 0, limit: MOST_SUGGESTIONS },
    { enabled: search !== "", keepPrevious: true },
  );
  const clusters = (search && data?.clusters) || [];

  function go(path: string) {
    setText("");
    input.current?.blur();
    router.push(path);
  }

  function submit(event: SyntheticEvent) {
    event.preventDefault();
    const onlyMatch = !isPlaceholderData && clusters.length === 1 ? clusters[0] : undefined;
    go(onlyMatch ? clusterPath(onlyMatch) : clustersPath({ search }));
  }

  const { isOpen, highlightedIndex, getInputProps, getMenuProps, getItemProps } = useCombobox<ClusterSummary>({
    items: clusters,
    inputValue: text,
    selectedItem: null,
    itemToString: (cluster) => cluster?.name ?? "",
    onStateChange({ type, selectedItem }) {
      const { InputKeyDownEnter, ItemClick, InputKeyDownEscape } = useCombobox.stateChangeTypes;
      if (selectedItem && (type === InputKeyDownEnter || type === ItemClick)) go(clusterPath(selectedItem));
      if (type === InputKeyDownEscape) setText("");
    },
  });

  return (
    <form
      role="search"
      aria-label="Fleet"
      action={withBasePath("/clusters")}
      onSubmit={submit}
      className="relative max-sm:order-last max-sm:my-2.5 max-sm:w-full"
    >
      <input
        {...getInputProps({
          ref: input,
          "aria-label": "Find a cluster",
          onChange: (event) => setText(event.currentTarget.value),
          // While the list is open, downshift keeps Enter from submitting the form.
          onKeyDown: (event) => event.key === "Enter" && highlightedIndex < 0 && submit(event),
        })}
        name="search"
        placeholder="Find a cluster… /"
        aria-keyshortcuts="/"
        maxLength={LONGEST_SEARCH}
        spellCheck={false}
        className="control w-full border-line bg-page sm:w-56"
      />
      <div
        hidden={!isOpen || !search}
        className="panel absolute right-0 z-20 mt-1 w-full overflow-hidden border-line-strong shadow-lg sm:w-96"
      >
        <ul {...getMenuProps({ "aria-label": "Matching clusters" })}>
          {clusters.map((cluster, index) => (
            <li
              key={clusterPath(cluster)}
              {...getItemProps({ item: cluster, index })}
              className={`flex cursor-pointer items-center justify-between gap-3 border-l-2 px-3 py-1.5 ${index === highlightedIndex ? "border-accent bg-raised" : "border-transparent"}`}
            >
              <span className="flex min-w-0 flex-col">
                <Name className="font-semibold">{cluster.name}</Name>
                <Name className="text-xs text-muted">{`${cluster.managementCluster} / ${cluster.namespace}`}</Name>
              </span>
              <span className="shrink-0">
                <ClusterStatus cluster={cluster} />
              </span>
            </li>
          ))}
        </ul>
        <p role="status" className="bg-page px-3.5 py-1.5 text-xs text-muted">
          {error?.message ?? hint(data, highlightedIndex >= 0)}
        </p>
      </div>
    </form>
  );
}

function hint(matches: ClustersView | undefined, isHighlighted: boolean): string {
  if (!matches) return "Searching…";
  if (matches.total === 0) return "No cluster matches";
  return isHighlighted || matches.total === 1 ? "Enter opens it" : `Enter lists all ${matches.total}`;
}
