import { useState } from "react";
import { ManagementClusterSelect } from "@/components/list/filters";
import { LabelFilter } from "@/components/list/label-filter";
import { useServerTime } from "@/components/live/live-provider";
import { useView } from "@/components/live/use-view";
import { useWrite } from "@/components/live/use-write";
import { Button, FormError } from "@/components/ui/button";
import { Dialog, DialogButtons } from "@/components/ui/dialog";
import { Checkbox, Field, Form, Input, isReason, ReasonField, type Controlled } from "@/components/ui/fields";
import { selectorError } from "@/lib/api/selector-syntax";
import { count, listNames } from "@/lib/api/words";

const HOUR = 3_600_000;
const NAMED_CLUSTERS = 8;

/** The fields hold UTC, as every time on these pages does. */
const toField = (time: number): string => new Date(time).toISOString().slice(0, 16);
const fromField = (text: string): string => `${text}:00Z`;

interface Props {
  /** Set if this person must name a namespace: those in which they may plan a window. */
  namespaces?: string[];
  onClose: () => void;
}

export function WindowDialog({ namespaces, onClose }: Props) {
  const now = useServerTime(toField);
  const [startsAt, setStartsAt] = useState(now);
  const [endsAt, setEndsAt] = useState(toField(Date.parse(fromField(now)) + 2 * HOUR));
  const [labelSelector, setLabelSelector] = useState("");
  const [managementCluster, setManagementCluster] = useState("");
  const [namespace, setNamespace] = useState(namespaces?.[0] ?? "");
  const [silencesCritical, setSilencesCritical] = useState(false);
  const [isPublic, setIsPublic] = useState(true);
  const [reason, setReason] = useState("");
  const { write, isPending, error } = useWrite("/api/v1/maintenance-windows");
  const isValid = selectorError(labelSelector) === undefined;
  const place = { labelSelector, namespace: namespace.trim() || undefined };

  async function plan(fields: FormData) {
    // A tap on a phone may leave the focus in the selector's field. Show what it selects before sending it.
    const typed = (fields.get("labelSelector") as string).trim();
    if (typed !== labelSelector) return setLabelSelector(typed);
    const planned = await write({
      ...place,
      managementClusters: managementCluster ? [managementCluster] : undefined,
      startsAt: fromField(startsAt),
      endsAt: fromField(endsAt),
      severity: silencesCritical ? "critical" : "warning",
      public: isPublic,
      reason,
    });
    if (planned) onClose();
  }

  return (
    <Dialog title="Plan a maintenance window" isBusy={isPending} onClose={onClose}>
      <p className="text-muted">
        It silences findings that are open then, or open meanwhile. One that also holds up a cluster outside the window
        still pages.
      </p>
      <Form onSubmit={(fields) => void plan(fields)} className="flex flex-col gap-4">
        <fieldset className="flex min-w-0 flex-wrap gap-2">
          <legend className="mb-1 text-xs text-muted">Clusters</legend>
          <LabelFilter value={labelSelector} onChange={setLabelSelector} />
          <ManagementClusterSelect value={managementCluster} onChange={setManagementCluster} />
          <Input
            aria-label="Namespace"
            required={namespaces !== undefined}
            placeholder={namespaces ? "Namespace" : "All namespaces"}
            autoComplete="off"
            autoCapitalize="off"
            value={namespace}
            onChange={setNamespace}
            className="w-full sm:w-54"
          />
          {isValid && <Coverage {...place} managementCluster={managementCluster || undefined} />}
        </fieldset>
        <div className="flex flex-wrap gap-2">
          <TimeField label="From, in UTC" value={startsAt} onChange={setStartsAt} />
          <TimeField label="Until, in UTC" value={endsAt} onChange={setEndsAt} />
        </div>
        <Checkbox isOn={silencesCritical} onChange={setSilencesCritical}>
          Silence critical findings too
        </Checkbox>
        <Checkbox isOn={isPublic} onChange={setIsPublic}>
          Show its times on the status page. The reason and the clusters are never shown there
        </Checkbox>
        <ReasonField value={reason} onChange={setReason} />
        <FormError error={error} title="Could not plan it." />
        <DialogButtons>
          <Button disabled={isPending} onClick={onClose}>
            Cancel
          </Button>
          <Button type="submit" look="primary" disabled={isPending || !isValid || !isReason(reason)}>
            Plan it
          </Button>
        </DialogButtons>
      </Form>
    </Dialog>
  );
}

function Coverage(filter: { labelSelector: string; managementCluster?: string; namespace?: string }) {
  const request = { view: "clusters", ...filter, sort: "name", offset: 0, limit: NAMED_CLUSTERS } as const;
  const { data: view, error } = useView(request);
  const names = view?.clusters.map(({ name }) => name) ?? [];
  const more = view && view.total > names.length ? [`${view.total - names.length} more`] : [];
  return (
    <p role="status" className="w-full">
      {view
        ? `${count(view.total, "cluster matches", "clusters match")} now${view.total > 0 ? ": " : ""}${listNames([...names, ...more], Infinity)}.`
        : (error?.message ?? "Counting the clusters…")}
    </p>
  );
}

function TimeField({ label, value, onChange }: Controlled & { label: string }) {
  return (
    <Field label={label} className="grow">
      <Input required type="datetime-local" max="9999-12-30T00:00" value={value} onChange={onChange} />
    </Field>
  );
}
