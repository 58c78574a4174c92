import { useMutation } from "@tanstack/react-query";
import { use, useState } from "react";
import { post } from "@/components/live/api";
import { useServerTime } from "@/components/live/live-provider";
import { Button } from "@/components/ui/button";
import { Dialog, DialogButtons } from "@/components/ui/dialog";
import { Moment } from "@/components/ui/moment";
import { Notice } from "@/components/ui/notice";
import { ReasonField } from "@/components/ui/reason-field";
import type { GroupSilenceRequest } from "@/lib/api/silences";
import type { GroupMember } from "@/lib/api/views";
import { listNames } from "@/lib/api/words";
import { IsDatabaseInMemory } from "./database-context";

const MINUTE = 60_000;
const HOURS = { "1 hour": 1, "4 hours": 4, "12 hours": 12, "1 day": 24, "3 days": 72, "1 week": 168, "4 weeks": 672 };

interface Props {
  summary: string;
  /** One finding, or those of a group, each with its cluster. */
  findings: (Pick<GroupMember, "id" | "severity"> & { cluster?: string })[];
  onClose: () => void;
}

export function SilenceDialog({ summary, findings, onClose }: Props) {
  const isGroup = findings.length > 1;
  const [reason, setReason] = useState("");
  const [hours, setHours] = useState(HOURS["4 hours"]);
  const endsWithProcess = use(IsDatabaseInMemory);
  const expiresAt = useServerTime((now) => new Date((Math.ceil(now / MINUTE) + hours * 60) * MINUTE).toISOString());
  const {
    mutate,
    isPending,
    error,
    data: result,
  } = useMutation({
    mutationFn: (request: GroupSilenceRequest) => post("/api/v1/silences/group", request),
    onSuccess: ({ skipped }) => skipped.length === 0 && onClose(),
    networkMode: "always",
  });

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
      <form
        onSubmit={(event) => {
          event.preventDefault();
          mutate({ findings: findings.map(({ id, severity }) => ({ findingId: id, severity })), reason, expiresAt });
        }}
        className="flex flex-col gap-4"
      >
        <ReasonField value={reason} onChange={setReason} />
        <div className="flex flex-wrap items-center gap-2">
          <select
            aria-label="Duration"
            value={hours}
            onChange={({ target }) => setHours(Number(target.value))}
            className="control"
          >
            {Object.entries(HOURS).map(([words, value]) => (
              <option key={value} value={value}>
                For {words}
              </option>
            ))}
          </select>
          <span className="text-muted">
            until <Moment at={expiresAt} />
          </span>
        </div>
        {error && (
          <div role="alert">
            <Notice tone="critical" title="Could not silence it.">
              {error.message}
            </Notice>
          </div>
        )}
        {result?.skipped[0] && (
          <div role="alert">
            <Notice tone="warning" title={`${result.silences.length} silenced, and ${result.skipped.length} not.`}>
              {result.skipped[0].detail}
            </Notice>
          </div>
        )}
        <DialogButtons>
          <Button disabled={isPending} onClick={onClose}>
            {result ? "Close" : "Cancel"}
          </Button>
          <Button type="submit" look="primary" disabled={isPending || result !== undefined || reason.trim() === ""}>
            Silence
          </Button>
        </DialogButtons>
      </form>
    </Dialog>
  );
}
