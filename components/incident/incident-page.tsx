"use client";

import { useQuery } from "@tanstack/react-query";
import { FindingCard } from "@/components/finding/finding-card";
import { Elapsed } from "@/components/fleet/elapsed";
import { useView } from "@/components/live/use-view";
import { PageTitle } from "@/components/shell/page-title";
import { findingRequest } from "@/components/triage/triage-url";
import { DownloadLink } from "@/components/ui/download-link";
import { Link } from "@/components/ui/link";
import { Moment } from "@/components/ui/moment";
import { Notice } from "@/components/ui/notice";
import { PageHeading } from "@/components/ui/page-heading";
import { Empty, Pending } from "@/components/ui/placeholder";
import { Section } from "@/components/ui/section";
import { describeClusters, describeEnding, describeOwner } from "@/lib/api/incident-words";
import type { IncidentRecord } from "@/lib/api/incidents";
import { problemOf } from "@/lib/api/problem";
import { Chronology } from "./chronology";
import { incidentPath, recordOptions } from "./incident-api";
import { IncidentFacts } from "./incident-facts";
import { IncidentStatus } from "./incident-status";
import { NoteForm } from "./note-form";
import { UpdateButton } from "./update-button";

const BACK = (
  <Link href="/incidents" className="text-link">
    Incidents
  </Link>
);

export function IncidentPage({ id }: { id: string }) {
  const { data: record, error } = useQuery(recordOptions(id));
  const isMissing = problemOf(error)?.status === 404;
  if (!record || isMissing) {
    return (
      <>
        <PageTitle name="Incident" />
        <PageHeading above={BACK} title={isMissing ? "There is no such incident" : "Incident"} />
        {isMissing ? <Empty>{error?.message}</Empty> : <Pending what="the incident" error={error} />}
      </>
    );
  }
  return (
    <>
      <PageTitle name={`Incident: ${record.summary}`} />
      <Heading record={record} />
      {error && <Pending what="the newest state of the incident" error={error} />}
      <Buttons record={record} />
      {record.closedAt ? <Ending record={record} /> : <Present findingId={record.finding.id} />}
      <div className="grid items-start gap-4 lg:grid-cols-[3fr_2fr]">
        <Section title="Timeline">
          <Chronology record={record} />
          {record.mayUpdate && <NoteForm id={id} />}
        </Section>
        <Section title="At the opening">
          <IncidentFacts record={record} />
        </Section>
      </div>
    </>
  );
}

function Heading({ record }: { record: IncidentRecord }) {
  const { finding, openedAt, closedAt } = record;
  const { managementCluster } = finding;
  return (
    <PageHeading above={BACK} title={record.summary} beside={<IncidentStatus incident={record} />}>
      {[describeClusters(record), managementCluster].filter(Boolean).join(" in ")} · opened <Moment at={openedAt} /> ·{" "}
      {closedAt ? "closed " : "open for "}
      <Elapsed since={closedAt ?? openedAt} managementCluster={managementCluster} />
      {closedAt && " ago"}
    </PageHeading>
  );
}

function Buttons({ record }: { record: IncidentRecord }) {
  const { id, closedAt, mayUpdate, acknowledgedBy, assignee } = record;
  const ids = [id];
  return (
    <div className="flex flex-wrap items-center gap-2">
      <p role="status" className="mr-auto font-medium wrap-anywhere">
        {describeOwner(record) ?? (closedAt ? "Nobody acknowledged it" : "Nobody has acknowledged it")}
      </p>
      {mayUpdate && !closedAt && (
        <>
          {!acknowledgedBy && (
            <UpdateButton type="acknowledge" ids={ids}>
              Acknowledge
            </UpdateButton>
          )}
          <UpdateButton type={assignee ? "release" : "take"} ids={ids}>
            {assignee ? "Hand back" : "Take"}
          </UpdateButton>
        </>
      )}
      <DownloadLink path="/api/v1/incidents/export" query={{ id }}>
        Export Markdown
      </DownloadLink>
    </div>
  );
}

function Ending({ record }: { record: IncidentRecord }) {
  const again = record.recurrences.find(({ closedAt }) => !closedAt);
  return (
    <>
      {again && (
        <Notice tone="warning" title="This finding is open again.">
          <Link href={incidentPath(again.id)} className="text-link">
            Go to its present incident
          </Link>
        </Notice>
      )}
      <p className="panel px-4 py-3">{describeEnding(record)}</p>
    </>
  );
}

/** The finding as it is now, with its remedies. */
function Present({ findingId }: { findingId: string }) {
  const { data: finding, error } = useView(findingRequest(findingId));
  if (finding === undefined) return <Pending what="the finding" error={error} />;
  if (finding) return <FindingCard finding={{ ...finding, incident: undefined, changes: undefined }} />;
  return (
    <Notice tone="warning" title="Its finding is not listed just now.">
      The incident stays open until fresh data shows that the fault is gone.
    </Notice>
  );
}
