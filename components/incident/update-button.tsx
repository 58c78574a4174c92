import { Button } from "@/components/ui/button";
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
      {error && (
        <span role="alert" className="text-critical">
          {error.message}
        </span>
      )}
    </>
  );
}
