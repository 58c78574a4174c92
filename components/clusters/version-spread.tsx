import { FilterLink } from "@/components/ui/filter-link";
import { useUrlState } from "@/components/ui/use-url-state";
import type { ClustersView } from "@/lib/api/views";
import { clustersUrl } from "./clusters-url";

export function VersionSpread({ versions }: { versions: ClustersView["versions"] }) {
  const { state: url, linkTo } = useUrlState(clustersUrl);
  // The filter in force stays visible, even if no cluster runs that version.
  const isListed = !url.version || versions.some(({ version }) => version === url.version);
  const choices = isListed ? versions : [...versions, { version: url.version, clusters: undefined }];
  if (choices.length === 0) return null;
  return (
    <div role="group" aria-label="Kubernetes version" className="-mt-2 flex flex-wrap gap-1">
      <FilterLink link={linkTo({ version: null })} isChosen={!url.version}>
        Any version
      </FilterLink>
      {choices.map(({ version, clusters }) => (
        <FilterLink key={version} link={linkTo({ version })} isChosen={version === url.version} amount={clusters}>
          {clusters === undefined ? version : `${version} ·`}
        </FilterLink>
      ))}
    </div>
  );
}
