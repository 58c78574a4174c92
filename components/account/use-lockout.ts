import { useQuery } from "@tanstack/react-query";
import { pageUser } from "@/components/live/api";
import { useConnectionStatus } from "@/components/live/live-provider";
import { withBasePath } from "@/components/ui/base-path";
import type { WhoAmI } from "@/lib/api/identity";
import { SESSION_PROBLEMS, type Problem, type SessionProblem } from "@/lib/api/problem";
import type { Lockout } from "./lockouts";

const ASK_EVERY_MS = 3000;

async function whyRefused(response: Response): Promise<Lockout> {
  // A sign-in proxy does not say whether its session expired or someone signed out.
  if (response.headers.get("content-type") !== "application/problem+json") return "ended";
  const { title } = (await response.json()) as Problem;
  const problems = Object.keys(SESSION_PROBLEMS) as SessionProblem[];
  return problems.find((problem) => SESSION_PROBLEMS[problem] === title) ?? "signed-out";
}

async function askWhyLost(): Promise<Lockout | null> {
  const init = {
    headers: { accept: "application/json" },
    redirect: "manual",
    signal: AbortSignal.timeout(10_000),
  } as const;
  const response = await fetch(withBasePath("/api/v1/whoami"), init).catch(() => undefined);
  // A sign-in proxy may answer with a redirect to its provider.
  if (response?.status === 401 || response?.type === "opaqueredirect") return whyRefused(response);
  if (!response?.ok) return null;
  const { name, rights } = (await response.json()) as WhoAmI;
  if (name !== pageUser()) return "other-user";
  return rights.length === 0 ? "no-access" : null;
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
