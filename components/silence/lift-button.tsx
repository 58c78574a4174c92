import { useMutation } from "@tanstack/react-query";
import { post } from "@/components/live/api";
import { useConnectionStatus } from "@/components/live/live-provider";
import { Button } from "@/components/ui/button";
import type { LiftRequest, Silence } from "@/lib/api/silences";

/** Lifting needs no confirmation, because it only restores the alerts. */
export function LiftButton({ silenceId }: { silenceId: string }) {
  const status = useConnectionStatus();
  const { mutate, isPending, error } = useMutation({
    mutationFn: (request: LiftRequest) => post<Silence>("silences/lift", request),
    networkMode: "always",
  });
  return (
    <>
      <Button
        disabled={status === "lost" || status === "starting" || isPending}
        onClick={() => mutate({ id: silenceId, reason: "" })}
      >
        Lift silence
      </Button>
      {error && (
        <span role="alert" className="text-critical">
          {error.message}
        </span>
      )}
    </>
  );
}
