import { useMutation } from "@tanstack/react-query";
import { use, useState } from "react";
import { post } from "@/components/live/api";
import { useServerTime } from "@/components/live/live-provider";
import { Button } from "@/components/ui/button";
import { Dialog, DialogButtons } from "@/components/ui/dialog";
import { Moment } from "@/components/ui/moment";
import { Notice } from "@/components/ui/notice";
import { ReasonField } from "@/components/ui/reason-field";
import type { Silence, SilenceRequest } from "@/lib/api/silences";
import type { FindingRow } from "@/lib/api/views";
import { IsDatabaseInMemory } from "./database-context";

const MINUTE = 60_000;
const HOURS = { "1 hour": 1, "4 hours": 4, "12 hours": 12, "1 day": 24, "3 days": 72, "1 week": 168, "4 weeks": 672 };

export function SilenceDialog({ finding, onClose }: { finding: FindingRow; onClose: () => void }) {
  const [reason, setReason] = useState("");
  const [hours, setHours] = useState(HOURS["4 hours"]);
  const endsWithProcess = use(IsDatabaseInMemory);
  const expiresAt = useServerTime((now) => new Date((Math.ceil(now / MINUTE) + hours * 60) * MINUTE).toISOString());
  const { mutate, isPending, error } = useMutation({
    mutationFn: (request: SilenceRequest) => post<Silence>("silences", request),
    onSuccess: onClose,
    networkMode: "always",
  });

  return (
    <Dialog title="Silence this finding" isBusy={isPending} onClose={onClose}>
      <p className="font-medium">{finding.summary}</p>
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
          mutate({ findingId: finding.id, severity: finding.severity, reason, expiresAt });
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
        <DialogButtons>
          <Button disabled={isPending} onClick={onClose}>
            Cancel
          </Button>
          <Button type="submit" look="primary" disabled={isPending || reason.trim() === ""}>
            Silence
          </Button>
        </DialogButtons>
      </form>
    </Dialog>
  );
}
