"use client";

import { useView } from "@/components/live/use-view";
import { RolloutsStrip } from "@/components/rollouts/rollouts-strip";
import { PageTitle } from "@/components/shell/page-title";
import { Icon } from "@/components/ui/icon";
import { Pending } from "@/components/ui/placeholder";
import { Section } from "@/components/ui/section";
import { useUrlState } from "@/components/ui/use-url-state";
import { count } from "@/lib/api/words";
import { FindingList } from "./finding-list";
import { ManagementClusters } from "./management-clusters";
import { TriageHeading } from "./triage-heading";
import { triageRequest, triageUrl } from "./triage-url";

export function TriagePage() {
  const { state, linkTo } = useUrlState(triageUrl);
  const { data: triage, error } = useView(triageRequest(state.limit), { keepPrevious: true });
  if (!triage) return <Pending what="the findings" error={error} />;

  return (
    <>
      <PageTitle name="Triage" />
      <TriageHeading triage={triage} />
      <ManagementClusters />
      {triage.findingCount > 0 && (
        <Section title="Needs attention">
          <FindingList findings={triage.findings} total={triage.findingCount} />
        </Section>
      )}
      <RolloutsStrip view={triage.rollouts} />
      {triage.advisoryCount > 0 && (
        <section aria-label="Advisories" className="flex flex-col gap-2">
          <h2 className="text-xs text-muted">
            <a
              {...linkTo({ advisories: !state.advisories })}
              aria-expanded={state.advisories}
              className="inline-flex items-center gap-1 hover:text-ink"
            >
              {count(triage.advisoryCount, "advisory that blocks", "advisories that block")} nothing today
              <Icon name={state.advisories ? "down" : "right"} />
            </a>
          </h2>
          {state.advisories && <FindingList findings={triage.advisories} total={triage.advisoryCount} />}
        </section>
      )}
    </>
  );
}
