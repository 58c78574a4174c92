import { Button } from "@/components/ui/button";
import { InlineError } from "@/components/ui/inline-error";
import type { UpdateRequest } from "@/lib/api/incidents";
import { useUpdateIncidents } from "./use-update-incidents";

/** It needs no confirmation, because it changes no cluster and no alert. */
export function UpdateButton({ children, ...request }: UpdateRequest & { children: string }) {
  const { update, error, isDisabled } = useUpdateIncidents();
  return (
    <>
      <Button disabled={isDisabled} onClick={() => update(request)}>
        {children}
      </Button>
      <InlineError error={error} />
    </>
  );
}
