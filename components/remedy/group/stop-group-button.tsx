import { useMutation } from "@tanstack/react-query";
import { post } from "@/components/live/api";
import { Button } from "@/components/ui/button";
import { InlineError } from "@/components/ui/inline-error";

export function StopGroupButton({ id }: { id: string }) {
  const stop = useMutation({
    mutationFn: () => post("/api/v1/actions/group/stop", { id }),
    networkMode: "always",
  });
  if (stop.data) return <p role="status">Stopped by {stop.data.stoppedBy}. What has been written goes on.</p>;
  return (
    <>
      <InlineError error={stop.error} />
      <Button disabled={stop.isPending} onClick={() => stop.mutate()}>
        Stop the group
      </Button>
    </>
  );
}
