import { createContext, use, useState } from "react";
import { useServerTime } from "@/components/live/live-provider";
import { useWrite } from "@/components/live/use-write";
import { Button, FormError } from "@/components/ui/button";
import { Dialog, DialogButtons } from "@/components/ui/dialog";
import { Form, isReason, ReasonField, Select } from "@/components/ui/fields";
import { Notice } from "@/components/ui/notice";
import { Moment } from "@/components/ui/text";
import type { GroupMember } from "@/lib/api/views";
import { listNames } from "@/lib/api/words";

/** True for the demo or a dump without a data folder, where a silence ends with the process. */
export const IsDatabaseInMemory = createContext(false);

const MINUTE = 60_000;
/** The choices of a duration, by hours. */
const DURATIONS = {
  1: "For 1 hour",
  4: "For 4 hours",
  12: "For 12 hours",
  24: "For 1 day",
  72: "For 3 days",
  168: "For 1 week",
  672: "For 4 weeks",
};

interface Props {
  summary: string;
  /** One finding, or those of a group, each with its cluster. */
  findings: (Pick<GroupMember, "id" | "severity"> & { cluster?: string })[];
  onClose: () => void;
}

export function SilenceDialog({ summary, findings, onClose }: Props) {
  const isGroup = findings.length > 1;
  const [reason, setReason] = useState("");
  const [hours, setHours] = useState(4);
  const endsWithProcess = use(IsDatabaseInMemory);
  const expiresAt = useServerTime((now) => new Date((Math.ceil(now / MINUTE) + hours * 60) * MINUTE).toISOString());
  const { write, isPending, error, data: result } = useWrite("/api/v1/silences/group");

  async function silence() {
    const asRead = findings.map(({ id, severity }) => ({ findingId: id, severity }));
    const answer = await write({ findings: asRead, reason, expiresAt }, [reason, hours]);
    if (answer?.skipped.length === 0) onClose();
  }

  return (
    <Dialog
      title={isGroup ? `Silence ${findings.length} findings` : "Silence this finding"}
      isBusy={isPending}
      onClose={onClose}
    >
      <p className="font-medium">{summary}</p>
      {isGroup && (
        <p>
          In {listNames([...new Set(findings.flatMap(({ cluster }) => cluster ?? []))], 20)}. Each gets a silence of its
          own.
        </p>
      )}
      <p className="text-muted">
        This repairs nothing. The finding leaves the headline for everyone, and stays listed as silenced. It comes back
        when the silence expires, or sooner if it gets more severe. If it closes and returns before then, it is still
        silenced.
      </p>
      {endsWithProcess && (
        <Notice tone="info" title="This silence ends when Refloat stops.">
          On the demo or a dump, nothing is kept without <code>--data-dir</code>.
        </Notice>
      )}
      <Form onSubmit={() => void silence()} className="flex flex-col gap-4">
        <ReasonField value={reason} onChange={setReason} />
        <div className="flex flex-wrap items-center gap-2">
          <Select label="Duration" options={DURATIONS} value={String(hours)} onChange={(it) => setHours(Number(it))} />
          <span className="text-muted">
            until <Moment at={expiresAt} />
          </span>
        </div>
        <FormError error={error} title="Could not silence it." />
        {result?.skipped[0] && (
          <Notice
            role="alert"
            tone="warning"
            title={`${result.silences.length} silenced, and ${result.skipped.length} not.`}
          >
            {result.skipped[0].detail}
          </Notice>
        )}
        <DialogButtons>
          <Button disabled={isPending} onClick={onClose}>
            {result ? "Close" : "Cancel"}
          </Button>
          <Button type="submit" look="primary" disabled={isPending || result !== undefined || !isReason(reason)}>
            Silence
          </Button>
        </DialogButtons>
      </Form>
    </Dialog>
  );
}
