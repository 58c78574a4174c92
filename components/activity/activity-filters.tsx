import { useFleet } from "@/components/fleet/fleet-context";
import { LabelFilter } from "@/components/fleet/label-filter";
import { RESULT_WORDS } from "@/components/remedy/action-status";
import { DownloadLink } from "@/components/ui/download-link";
import { FilterForm } from "@/components/ui/filter-form";
import { FilterSelect } from "@/components/ui/filter-select";
import { useUrlState } from "@/components/ui/use-url-state";
import { AUDIT_LABELS } from "@/lib/api/action-labels";
import { activityFilter, activityUrl, LONGEST_SEARCH } from "./activity-url";

export function ActivityFilters() {
  const { state: url, setState, linkTo } = useUrlState(activityUrl);
  const names = Object.fromEntries(useFleet().managementClusters.map(({ name }) => [name, name]));
  const selects = [
    { key: "managementCluster", label: "Management cluster", all: "All management clusters", options: names },
    { key: "remedy", label: "Remedy", all: "All remedies", options: AUDIT_LABELS },
    { key: "result", label: "Result", all: "All results", options: RESULT_WORDS },
  ] as const;

  return (
    <FilterForm label="Activity">
      <input
        type="search"
        name="search"
        aria-label="Search activity"
        placeholder="Object, person or reason"
        maxLength={LONGEST_SEARCH}
        autoComplete="off"
        value={url.search}
        onChange={({ target }) => void setState({ search: target.value })}
        className="control w-full sm:w-64"
      />
      {selects.map(({ key, ...select }) => (
        <FilterSelect
          key={key}
          name={key}
          {...select}
          value={url[key] ?? ""}
          onChange={(value) => void setState({ [key]: value || null })}
        />
      ))}
      <LabelFilter value={url.labelSelector} onChange={(labelSelector) => void setState({ labelSelector })} />
      {url.cluster && (
        <p className="wrap-anywhere">
          Only {url.cluster} ·{" "}
          <a {...linkTo({ cluster: null })} className="text-link">
            All clusters
          </a>
        </p>
      )}
      <span className="ml-auto flex">
        <DownloadLink path="/api/v1/actions/export" query={activityFilter(url)}>
          Export JSON Lines
        </DownloadLink>
      </span>
    </FilterForm>
  );
}
