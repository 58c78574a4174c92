import { useMutation } from "@tanstack/react-query";
import { use, useState } from "react";
import { IsOperator } from "@/components/account/operator-context";
import { post } from "@/components/live/api";
import { useConnectionStatus } from "@/components/live/live-provider";
import { Button } from "@/components/ui/button";
import type { LiftRequest, Silence } from "@/lib/api/silences";
import type { FindingRow } from "@/lib/api/views";
import { SilenceDialog } from "./silence-dialog";

/** Silences a finding, or lifts its silence. Lifting needs no confirmation, because it only restores the alerts. */
export function SilenceButton({ finding }: { finding: FindingRow }) {
  // The finding as it was read. If it gets worse while the dialog is open, the server refuses.
  const [shown, setShown] = useState<FindingRow>();
  const status = useConnectionStatus();
  const lift = useMutation({
    mutationFn: (request: LiftRequest) => post<Silence>("silences/lift", request),
    networkMode: "always",
  });
  if (!use(IsOperator)) return null;
  const { silence } = finding;
  return (
    <>
      <Button
        aria-haspopup={silence ? undefined : "dialog"}
        disabled={status === "lost" || status === "starting" || lift.isPending}
        onClick={() => (silence ? lift.mutate({ id: silence.id, reason: "" }) : setShown(finding))}
      >
        {silence ? "Lift silence" : "Silence…"}
      </Button>
      {silence && lift.error && (
        <span role="alert" className="text-critical">
          {lift.error.message}
        </span>
      )}
      {shown && <SilenceDialog finding={shown} onClose={() => setShown(undefined)} />}
    </>
  );
}
