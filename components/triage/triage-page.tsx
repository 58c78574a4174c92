"use client";

import { useView } from "@/components/live/use-view";
import { RolloutsStrip } from "@/components/rollouts/rollouts-strip";
import { PageTitle } from "@/components/shell/page-title";
import { SilencesWithoutFinding } from "@/components/silence/silences-without-finding";
import { Pending } from "@/components/ui/placeholder";
import { Section } from "@/components/ui/section";
import { useUrlState } from "@/components/ui/use-url-state";
import type { TriageView } from "@/lib/api/views";
import { count } from "@/lib/api/words";
import { FindingList } from "./finding-list";
import { FoldedFindings } from "./folded-findings";
import { LinkedFinding } from "./linked-finding";
import { ManagementClusters } from "./management-clusters";
import { TriageFilters } from "./triage-filters";
import { TriageHeading } from "./triage-heading";
import { isAmongRows, triageRequest, triageUrl } from "./triage-url";

export function TriagePage() {
  const { state } = useUrlState(triageUrl);
  const { data: triage, error } = useView(triageRequest(state), { keepPrevious: true });
  return (
    <>
      <PageTitle name="Triage" />
      {triage ? <Triage triage={triage} linked={state.finding} /> : <Pending what="the findings" error={error} />}
    </>
  );
}

function Triage({ triage, linked }: { triage: TriageView; linked: string | null }) {
  const { matching } = triage;
  return (
    <>
      <TriageHeading triage={triage} />
      {linked && !isAmongRows(triage, linked) && <LinkedFinding id={linked} />}
      <ManagementClusters />
      <TriageFilters triage={triage} />
      {matching.findings > 0 && (
        <Section title="Needs attention">
          <FindingList findings={triage.findings} total={matching.findings} />
        </Section>
      )}
      {matching.pending > 0 && (
        <Section title="Pending: seen, and not yet due. Nobody is paged for these">
          <FindingList findings={triage.pending} total={matching.pending} />
        </Section>
      )}
      <FoldedFindings
        name="silenced"
        label="Silenced"
        title={`${count(matching.silenced, "silenced finding")}, still open`}
        findings={triage.silenced}
        total={matching.silenced}
      />
      <SilencesWithoutFinding silences={triage.silencesWithoutFinding} />
      <RolloutsStrip view={triage.rollouts} />
      <FoldedFindings
        name="advisories"
        label="Advisories"
        title={`${count(matching.advisories, "advisory that blocks", "advisories that block")} nothing today`}
        findings={triage.advisories}
        total={matching.advisories}
      />
    </>
  );
}
