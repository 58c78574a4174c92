import { useMutation, useQueryClient } from "@tanstack/react-query";
import { post } from "@/components/live/api";
import { polled } from "@/components/live/polled";
import type { TokensResult } from "@/lib/api/tokens";

export const tokensOptions = polled<TokensResult>("tokens", {}, 10_000);

/** The answer may hold a secret, so it is not cached beyond the component. */
export function useTokenChange<Request extends object, Answer>(route: "tokens" | "tokens/revoke") {
  const client = useQueryClient();
  return useMutation({
    mutationFn: (request: Request) => post<Answer>(route, request),
    onSuccess: () => client.invalidateQueries({ queryKey: tokensOptions.queryKey }),
    gcTime: 0,
    networkMode: "always",
  });
}
