"use client";

import { PageTitle } from "@/components/fleet/page-title";
import { useList } from "@/components/list/use-list";
import { useView } from "@/components/live/use-view";
import { RolloutLines } from "@/components/rollouts/rollout-lines";
import { SilencesWithoutFinding } from "@/components/silences/silence-note";
import { Section } from "@/components/ui/headings";
import { TextLink } from "@/components/ui/link";
import { Notice, Pending } from "@/components/ui/notice";
import type { RolloutsView, TriageView } from "@/lib/api/views";
import { count } from "@/lib/api/words";
import { FindingList, FoldedFindings } from "./finding-list";
import { ManagementClusters } from "./management-clusters";
import { TriageFilters } from "./triage-filters";
import { TriageHeading } from "./triage-heading";
import { findingRequest, isAmongRows, triageList, triageRequest } from "./triage-url";

export function TriagePage() {
  const { url } = useList(triageList);
  const { data: triage, error } = useView(triageRequest(url), { keepPrevious: true });
  return (
    <>
      <PageTitle name="Triage" />
      {triage ? <Triage triage={triage} linked={url.finding} /> : <Pending what="the findings" error={error} />}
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

/** The finding in the URL, when it is not among the rows that Triage holds. */
function LinkedFinding({ id }: { id: string }) {
  const { clearLink, linkTo } = useList(triageList);
  const { data: finding, error } = useView(findingRequest(id));
  if (finding === undefined) return <Pending what="the finding" error={error} />;
  if (finding) {
    return (
      <Section title={clearLink ? "The finding that you opened" : "From further down the list"}>
        <FindingList findings={[finding]} total={1} />
      </Section>
    );
  }
  return (
    <Notice role="status" tone="warning" title="The finding that you opened is not listed now.">
      It may have cleared. It may also be folded under another finding, unreadable just now, or outside what you may
      see, so check its cluster before you take it as fixed. <TextLink {...linkTo({ finding: null })}>Dismiss</TextLink>
    </Notice>
  );
}

function RolloutsStrip({ view: { rollouts, total } }: { view: RolloutsView }) {
  if (total === 0) return null;
  return (
    <Section title="Rollouts">
      <RolloutLines rollouts={rollouts} />
      {rollouts.length < total && (
        <TextLink href="/rollouts" className="self-start text-xs text-muted">
          All {total} rollouts
        </TextLink>
      )}
    </Section>
  );
}
