import { useFleet } from "@/components/fleet/fleet-context";
import { queryString } from "@/components/live/api";
import { RESULT_WORDS } from "@/components/remedy/action-status";
import { LabelFilter } from "@/components/fleet/label-filter";
import { withBasePath } from "@/components/ui/base-path";
import { useUrlState } from "@/components/ui/use-url-state";
import { AUDIT_LABELS } from "@/lib/api/vocabulary";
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
    <form
      role="search"
      aria-label="Activity"
      onSubmit={(event) => event.preventDefault()}
      className="flex flex-wrap items-center gap-2"
    >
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
      {selects.map(({ key, label, all, options }) => {
        const value = url[key] ?? "";
        return (
          <select
            key={key}
            name={key}
            aria-label={label}
            value={value}
            onChange={({ target }) => void setState({ [key]: target.value || null })}
            className="control max-w-full max-sm:grow sm:max-w-56"
          >
            {/* A link may name a value that is gone. It stays in the list, so that the filter in force is visible. */}
            {Object.entries({ "": all, ...(value && { [value]: value }), ...options }).map(([option, words]) => (
              <option key={option} value={option}>
                {words}
              </option>
            ))}
          </select>
        );
      })}
      <LabelFilter value={url.labelSelector} onChange={(labelSelector) => void setState({ labelSelector })} />
      {url.cluster && (
        <p className="wrap-anywhere">
          Only {url.cluster} ·{" "}
          <a {...linkTo({ cluster: null })} className="text-link">
            All clusters
          </a>
        </p>
      )}
      <a
        download
        href={withBasePath(`/api/v1/actions/export?${queryString(activityFilter(url))}`)}
        className="control ml-auto content-center font-medium hover:bg-raised"
      >
        Export JSON Lines
      </a>
    </form>
  );
}
