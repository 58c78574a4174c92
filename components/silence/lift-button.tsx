import { useMutation } from "@tanstack/react-query";
import { post } from "@/components/live/api";
import { useConnectionStatus } from "@/components/live/live-provider";
import { Button } from "@/components/ui/button";
import { InlineError } from "@/components/ui/inline-error";

/** Lifting needs no confirmation, because it only restores the alerts. */
export function LiftButton({ silenceIds }: { silenceIds: string[] }) {
  const status = useConnectionStatus();
  const { mutate, isPending, error } = useMutation({
    async mutationFn() {
      for (const id of silenceIds) await post("/api/v1/silences/lift", { id, reason: "" });
    },
    networkMode: "always",
  });
  return (
    <>
      <Button disabled={status === "lost" || status === "starting" || isPending} onClick={() => mutate()}>
        {silenceIds.length === 1 ? "Lift silence" : `Lift ${silenceIds.length} silences`}
      </Button>
      <InlineError error={error} />
    </>
  );
}
