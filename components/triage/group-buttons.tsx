import { useState } from "react";
import { UpdateButton } from "@/components/incident/update-button";
import { useConnectionStatus } from "@/components/live/live-provider";
import { LiftButton } from "@/components/silence/lift-button";
import { SilenceDialog } from "@/components/silence/silence-dialog";
import { Button } from "@/components/ui/button";
import type { GroupMember } from "@/lib/api/views";

/** What can be done to all the findings of a group at once, beside a remedy. */
export function GroupButtons({ summary, findings }: { summary: string; findings: GroupMember[] }) {
  // The findings as they were read. One that joins while the dialog is open is not silenced unseen.
  const [shown, setShown] = useState<GroupMember[]>();
  const status = useConnectionStatus();
  const own = findings.filter(({ maySilence }) => maySilence);
  const loud = own.filter(({ silence }) => !silence);
  const silenceIds = own.flatMap(({ silence }) => (silence && !silence.maintenance ? silence.id : []));
  const unacknowledged = own.flatMap(({ incident }) => (incident && !incident.acknowledgedBy ? incident.id : []));
  const share = ({ length }: unknown[]) => (length === findings.length ? `all ${length}` : `${length} of them`);
  return (
    <div className="flex flex-wrap items-center gap-2 empty:hidden">
      {unacknowledged.length > 0 && (
        <UpdateButton type="acknowledge" ids={unacknowledged}>{`Acknowledge ${share(unacknowledged)}`}</UpdateButton>
      )}
      {loud.length > 0 && (
        <Button
          aria-haspopup="dialog"
          disabled={status === "lost" || status === "starting"}
          onClick={() => setShown(loud)}
        >
          Silence {share(loud)}…
        </Button>
      )}
      {silenceIds.length > 0 && <LiftButton silenceIds={silenceIds} />}
      {shown && <SilenceDialog summary={summary} findings={shown} onClose={() => setShown(undefined)} />}
    </div>
  );
}
