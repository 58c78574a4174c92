import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { post } from "@/components/live/api";
import { InlineError, LiveButton } from "@/components/ui/button";
import { TextLink } from "@/components/ui/link";
import type { FindingRow } from "@/lib/api/views";
import { SilenceDialog } from "./silence-dialog";

/** Silences a finding, or lifts its silence. */
export function SilenceButton({ finding }: { finding: FindingRow }) {
  // The finding as it was read. If it gets worse while the dialog is open, the server refuses.
  const [shown, setShown] = useState<FindingRow>();
  if (finding.silence?.maintenance)
    return (
      <TextLink href="/maintenance" className="self-center">
        Maintenance windows
      </TextLink>
    );
  if (!finding.maySilence) return null;
  return (
    <>
      {finding.silence ? (
        <LiftButton silenceIds={[finding.silence.id]} />
      ) : (
        <LiveButton aria-haspopup="dialog" onClick={() => setShown(finding)}>
          Silence…
        </LiveButton>
      )}
      {shown && <SilenceDialog summary={shown.summary} findings={[shown]} onClose={() => setShown(undefined)} />}
    </>
  );
}

/** Lifting needs no confirmation, because it only restores the alerts. */
export function LiftButton({ silenceIds }: { silenceIds: string[] }) {
  const { mutate, isPending, error } = useMutation({
    async mutationFn() {
      for (const id of silenceIds) await post("/api/v1/silences/lift", { id, reason: "" });
    },
  });
  return (
    <>
      <LiveButton disabled={isPending} onClick={() => mutate()}>
        {silenceIds.length === 1 ? "Lift silence" : `Lift ${silenceIds.length} silences`}
      </LiveButton>
      <InlineError error={error} />
    </>
  );
}
