"use client";

import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { FindingCard } from "@/components/findings/finding-card";
import { useUpdateIncidents } from "@/components/findings/incident-buttons";
import { Elapsed } from "@/components/fleet/elapsed";
import { PageTitle } from "@/components/fleet/page-title";
import { useView } from "@/components/live/use-view";
import { incidentPath } from "@/components/paths";
import { FormError, InlineError, LiveButton } from "@/components/ui/button";
import { Field, Form, TooLong } from "@/components/ui/fields";
import { PageHeading, Section } from "@/components/ui/headings";
import { DownloadLink, TextLink } from "@/components/ui/link";
import { Empty, Notice, Pending } from "@/components/ui/notice";
import { Moment } from "@/components/ui/text";
import { describeClusters, describeEnding, describeOwner } from "@/lib/api/incident-words";
import type { IncidentRecord, UpdateRequest } from "@/lib/api/incidents";
import { problemOf } from "@/lib/api/problem";
import { LONGEST_NOTE } from "@/lib/api/vocabulary";
import { recordOptions } from "./history-url";
import { IncidentStatus } from "./incident-line";
import { Chronology, IncidentFacts } from "./incident-record";

const BACK = <TextLink href="/incidents">Incidents</TextLink>;

export function IncidentPage({ id, user }: { id: string; user: string }) {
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
      <Buttons record={record} user={user} />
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

function Buttons({ record, user }: { record: IncidentRecord; user: string }) {
  const { id, closedAt, mayUpdate, acknowledgedBy, assignee = null } = record;
  const { write, error, isPending } = useUpdateIncidents();
  const button = (type: UpdateRequest["type"], label: string) => (
    <LiveButton disabled={isPending} onClick={() => void write({ ids: [id], type, expectedAssignee: assignee })}>
      {label}
    </LiveButton>
  );
  return (
    <div className="flex flex-wrap items-center gap-2">
      <p role="status" className="mr-auto font-medium wrap-anywhere">
        {describeOwner(record) ?? (closedAt ? "Nobody acknowledged it" : "Nobody has acknowledged it")}
      </p>
      {mayUpdate && !closedAt && (
        <>
          <InlineError error={error} />
          {!acknowledgedBy && button("acknowledge", "Acknowledge")}
          {assignee !== user && button("take", assignee ? "Take over" : "Take")}
          {assignee && button("release", "Hand back")}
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
          <TextLink href={incidentPath(again.id)}>Go to its present incident</TextLink>
        </Notice>
      )}
      <p className="panel px-4 py-3">{describeEnding(record)}</p>
    </>
  );
}

/** The finding as it is now, with its remedies. */
function Present({ findingId }: { findingId: string }) {
  const { data: finding, error } = useView({ view: "finding", id: findingId });
  if (finding === undefined) return <Pending what="the finding" error={error} />;
  if (finding) return <FindingCard finding={{ ...finding, incident: undefined, changes: undefined }} />;
  return (
    <Notice tone="warning" title="Its finding is not listed just now.">
      The incident stays open until fresh data shows that the fault is gone.
    </Notice>
  );
}

function NoteForm({ id }: { id: string }) {
  const [text, setText] = useState("");
  const { write, error, isPending } = useUpdateIncidents();
  async function addNote() {
    const stored = await write({ ids: [id], type: "note", text });
    if (stored) setText((typed) => (typed === text ? "" : typed));
  }
  return (
    <Form onSubmit={() => void addNote()} className="flex flex-col items-start gap-2">
      <Field label="Note" className="w-full">
        <textarea
          required
          rows={3}
          value={text}
          onChange={({ target }) => setText(target.value)}
          placeholder="What you found, tried or are waiting for. A note cannot be edited."
          className="control h-auto! py-1.5"
        />
      </Field>
      <TooLong text={text} most={LONGEST_NOTE} />
      <LiveButton type="submit" disabled={isPending || text.trim() === "" || text.length > LONGEST_NOTE}>
        Add note
      </LiveButton>
      <FormError error={error} title="The note was not stored." />
    </Form>
  );
}
