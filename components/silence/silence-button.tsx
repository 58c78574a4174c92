import { useState } from "react";
import { useConnectionStatus } from "@/components/live/live-provider";
import { Button } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import type { FindingRow } from "@/lib/api/views";
import { LiftButton } from "./lift-button";
import { SilenceDialog } from "./silence-dialog";

/** Silences a finding, or lifts its silence. */
export function SilenceButton({ finding }: { finding: FindingRow }) {
  // The finding as it was read. If it gets worse while the dialog is open, the server refuses.
  const [shown, setShown] = useState<FindingRow>();
  const status = useConnectionStatus();
  if (finding.silence?.maintenance)
    return (
      <Link href="/maintenance" className="text-link self-center">
        Maintenance windows
      </Link>
    );
  if (!finding.maySilence) return null;
  return (
    <>
      {finding.silence ? (
        <LiftButton silenceIds={[finding.silence.id]} />
      ) : (
        <Button
          aria-haspopup="dialog"
          disabled={status === "lost" || status === "starting"}
          onClick={() => setShown(finding)}
        >
          Silence…
        </Button>
      )}
      {shown && <SilenceDialog summary={shown.summary} findings={[shown]} onClose={() => setShown(undefined)} />}
    </>
  );
}
