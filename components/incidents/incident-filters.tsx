import { LabelFilter } from "@/components/fleet/label-filter";
import { ManagementClusterSelect } from "@/components/fleet/management-cluster-select";
import { FilterForm } from "@/components/ui/filter-form";
import { DateField } from "@/components/ui/date-field";
import { FilterSelect } from "@/components/ui/filter-select";
import { useUrlState } from "@/components/ui/use-url-state";
import { incidentsUrl } from "./incidents-url";

const RANGES = {
  day: "Last 24 hours",
  week: "Last 7 days",
  month: "Last 30 days",
  all: "Any time",
  dates: "Between dates",
};
const STATES = { open: "Open", unacknowledged: "Not acknowledged", closed: "Closed" };

export function IncidentFilters({ rules }: { rules: string[] }) {
  const { state: url, setState, linkTo } = useUrlState(incidentsUrl);
  const filter = (change: Parameters<typeof linkTo>[0]) => void setState({ ...change, offset: null });
  const selects = [
    { key: "range", label: "Time", options: RANGES },
    { key: "state", label: "State", all: "Any state", options: STATES },
    { key: "rule", label: "Rule", all: "Any rule", options: Object.fromEntries(rules.map((rule) => [rule, rule])) },
  ] as const;
  return (
    <FilterForm label="Incidents">
      {selects.map(({ key, ...select }) => (
        <FilterSelect
          key={key}
          name={key}
          {...select}
          value={url[key] ?? ""}
          onChange={(value) => filter({ [key]: value || null })}
        />
      ))}
      {url.range === "dates" && (
        <>
          <DateField label="From" value={url.from} onChange={(from) => filter({ from })} />
          <DateField label="To" value={url.to} onChange={(to) => filter({ to })} />
        </>
      )}
      <ManagementClusterSelect
        value={url.managementCluster}
        onChange={(managementCluster) => filter({ managementCluster })}
      />
      <LabelFilter value={url.labelSelector} onChange={(labelSelector) => filter({ labelSelector })} />
      {url.cluster && (
        <p className="wrap-anywhere">
          Only {url.cluster} ·{" "}
          <a {...linkTo({ cluster: null, offset: null })} className="text-link">
            All clusters
          </a>
        </p>
      )}
    </FilterForm>
  );
}
