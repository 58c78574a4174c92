import { useState } from "react";
import { SEVERITY_WORDS } from "@/components/findings/finding-marks";
import { ClearFilters, Filters } from "@/components/list/filters";
import { useList } from "@/components/list/use-list";
import { Select } from "@/components/ui/fields";
import { Icon } from "@/components/ui/icon";
import type { TriageView } from "@/lib/api/views";
import { count } from "@/lib/api/words";
import { triageList } from "./triage-url";

export function TriageFilters({ triage }: { triage: TriageView }) {
  const list = useList(triageList);
  const { url, fields, clearLink } = list;
  // On a phone the controls are folded, or they would push the findings off the screen.
  const [isUnfolded, setIsUnfolded] = useState(url.labelSelector !== "");
  const { matching, findingCount } = triage;
  if (triage.rules.length === 0 && !clearLink) return null;

  function chooseSeverity(severity: string) {
    fields.severity.onChange(severity);
    if (severity === "info") void list.setState({ advisories: true });
  }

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
        <Filters list={list}>
          <Select
            {...fields.severity}
            onChange={chooseSeverity}
            label="Severity"
            all="Any severity"
            options={SEVERITY_WORDS}
          />
          <Select {...fields.rule} label="Rule" all="Any rule" options={triage.rules} />
        </Filters>
      </div>
      {clearLink && (
        <p role="status" className="w-full text-xs text-muted">
          {Object.values(matching).every((amount) => amount === 0) && "No finding matches. "}
          {hidden > 0 && `The filters hide ${count(hidden, "finding that needs", "findings that need")} attention. `}
          <ClearFilters list={list} />
        </p>
      )}
    </div>
  );
}
