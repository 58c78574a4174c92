import { useMutation, useQueryClient } from "@tanstack/react-query";
import { post } from "@/components/live/api";
import { useConnectionStatus } from "@/components/live/live-provider";
import type { UpdateRequest } from "@/lib/api/incidents";

export function useUpdateIncidents() {
  const client = useQueryClient();
  const status = useConnectionStatus();
  const { mutate, isPending, error } = useMutation({
    mutationFn: (request: UpdateRequest) => post("/api/v1/incidents/updates", request),
    onSuccess: () => client.invalidateQueries({ queryKey: ["/api/v1/incidents/record"] }),
    networkMode: "always",
  });
  return { update: mutate, error, isDisabled: isPending || status === "lost" || status === "starting" };
}
