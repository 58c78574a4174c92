import { useQuery } from "@tanstack/react-query";
import { useConnectionStatus } from "@/components/live/live-provider";
import { withBasePath } from "@/components/ui/base-path";
import type { WhoAmI } from "@/lib/api/identity";

export type Lockout = "signed-out" | "no-access";

const ASK_EVERY_MS = 3000;

async function askWhyLost(): Promise<Lockout | null> {
  const init = {
    headers: { accept: "application/json" },
    redirect: "manual",
    signal: AbortSignal.timeout(10_000),
  } as const;
  const response = await fetch(withBasePath("/api/v1/whoami"), init).catch(() => undefined);
  // A sign-in proxy may answer with a redirect to its provider.
  if (response?.status === 401 || response?.type === "opaqueredirect") return "signed-out";
  return response?.ok && ((await response.json()) as WhoAmI).rights.length === 0 ? "no-access" : null;
}

/** Set while the stream is lost because Refloat refuses it. An EventSource cannot tell that from silence. */
export function useLockout(): Lockout | undefined {
  const isLost = useConnectionStatus() === "lost";
  const { data } = useQuery({
    queryKey: ["lockout", isLost],
    queryFn: askWhyLost,
    enabled: isLost,
    refetchInterval: ASK_EVERY_MS,
    gcTime: 0,
    networkMode: "always",
  });
  return data ?? undefined;
}
