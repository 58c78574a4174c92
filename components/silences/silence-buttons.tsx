import { useWrite } from "@/components/live/use-write";
import { InlineError, LiveButton } from "@/components/ui/button";
import { DialogOpener } from "@/components/ui/dialog";
import { TextLink } from "@/components/ui/link";
import type { FindingRow } from "@/lib/api/views";
import { SilenceDialog } from "./silence-dialog";

/** Silences a finding, or lifts its silence. */
export function SilenceButton({ finding }: { finding: FindingRow }) {
  if (finding.silence?.maintenance)
    return (
      <TextLink href="/maintenance" className="self-center">
        Maintenance windows
      </TextLink>
    );
  if (!finding.maySilence) return null;
  if (finding.silence) return <LiftButton silenceIds={[finding.silence.id]} />;
  return (
    <DialogOpener dialog={(close) => <SilenceDialog summary={finding.summary} findings={[finding]} onClose={close} />}>
      Silence…
    </DialogOpener>
  );
}

/** Lifting needs no confirmation, because it only restores the alerts. */
export function LiftButton({ silenceIds }: { silenceIds: string[] }) {
  const { write, isPending, error } = useWrite("/api/v1/silences/lift");
  async function lift() {
    for (const id of silenceIds) if (!(await write({ id, reason: "" }))) return;
  }
  return (
    <>
      <LiveButton disabled={isPending} onClick={() => void lift()}>
        {silenceIds.length === 1 ? "Lift silence" : `Lift ${silenceIds.length} silences`}
      </LiveButton>
      <InlineError error={error} />
    </>
  );
}
