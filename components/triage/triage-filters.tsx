import { useState } from "react";
import { LabelFilter } from "@/components/fleet/label-filter";
import { ManagementClusterSelect } from "@/components/fleet/management-cluster-select";
import { FilterSelect } from "@/components/ui/filter-select";
import { Icon } from "@/components/ui/icon";
import { useUrlState } from "@/components/ui/use-url-state";
import type { TriageView } from "@/lib/api/views";
import { SEVERITIES, type Severity } from "@/lib/api/vocabulary";
import { count } from "@/lib/api/words";
import { isFiltered, NO_FILTER, triageUrl } from "./triage-url";

const SEVERITY_WORDS: Record<Severity, string> = { critical: "Critical", warning: "Warning", info: "Advisory" };

export function TriageFilters({ triage }: { triage: TriageView }) {
  const { state: url, setState, linkTo } = useUrlState(triageUrl);
  // On a phone the controls are folded, or they would push the findings off the screen.
  const [isUnfolded, setIsUnfolded] = useState(url.labelSelector !== "");
  const { matching, findingCount } = triage;
  if (triage.rules.length === 0 && !isFiltered(url)) return null;
  const hidden = findingCount - matching.findings;
  return (
    <div role="search" aria-label="Findings" className="flex flex-wrap gap-2">
      <button
        type="button"
        aria-expanded={isUnfolded}
        onClick={() => setIsUnfolded(!isUnfolded)}
        className="inline-flex min-h-6 items-center gap-1 text-xs text-muted sm:hidden"
      >
        Filters
        <Icon name={isUnfolded ? "down" : "right"} />
      </button>
      <div className={`flex w-full flex-wrap gap-2 ${isUnfolded ? "" : "max-sm:hidden"}`}>
        <ManagementClusterSelect
          value={url.managementCluster}
          onChange={(managementCluster) => void setState({ managementCluster })}
        />
        <FilterSelect
          name="severity"
          label="Severity"
          all="Any severity"
          options={SEVERITY_WORDS}
          value={url.severity ?? ""}
          onChange={(value) => {
            const severity = SEVERITIES.find((it) => it === value) ?? null;
            void setState({ severity, ...(severity === "info" && { advisories: true }) });
          }}
        />
        <FilterSelect
          name="rule"
          label="Rule"
          all="Any rule"
          options={Object.fromEntries(triage.rules.map((rule) => [rule, rule]))}
          value={url.rule}
          onChange={(rule) => void setState({ rule })}
        />
        <LabelFilter value={url.labelSelector} onChange={(labelSelector) => void setState({ labelSelector })} />
      </div>
      {isFiltered(url) && (
        <p role="status" className="w-full text-xs text-muted">
          {Object.values(matching).every((amount) => amount === 0) && "No finding matches. "}
          {hidden > 0 && `The filters hide ${count(hidden, "finding that needs", "findings that need")} attention. `}
          <a {...linkTo(NO_FILTER)} className="text-link">
            Clear the filters
          </a>
        </p>
      )}
    </div>
  );
}
