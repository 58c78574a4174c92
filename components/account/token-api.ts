import { useMutation, useQueryClient } from "@tanstack/react-query";
import { polled, post } from "@/components/live/api";
import type { Writes } from "@/server/features/operations";

export const tokensOptions = polled("/api/v1/tokens", {}, 10_000);

/** The answer may hold a secret, so it is not cached beyond the component. */
export function useTokenChange<Path extends "/api/v1/tokens" | "/api/v1/tokens/revoke">(path: Path) {
  const client = useQueryClient();
  return useMutation({
    mutationFn: (request: Writes[Path]["input"]) => post(path, request),
    onSuccess: () => client.invalidateQueries({ queryKey: tokensOptions.queryKey }),
    gcTime: 0,
  });
}
