import { useQuery } from "@tanstack/react-query";
import { withBasePath } from "@/components/paths";
import type { WhoAmI } from "@/lib/api/identity";
import { SESSION_PROBLEMS, type Problem, type SessionProblem } from "@/lib/api/problem";
import { pageUser } from "./api";
import { useConnectionStatus } from "./live-provider";

/** Why Refloat refuses a page that it once served. */
export type Lockout = SessionProblem | "signed-out" | "other-user" | "no-access";

interface Words {
  /** The short words for the header and the tab's title. */
  label: string;
  title: string;
  /** The words on the button that reloads the page. Absent if the page recovers by itself. */
  action?: string;
}

export const LOCKOUTS: Record<Lockout, Words> = {
  "signed-out": { label: "Signed out", title: "You are signed out.", action: "Sign in again" },
  expired: { label: "Session expired", title: "Your session has expired.", action: "Sign in again" },
  ended: { label: "Session ended", title: "Your session has ended.", action: "Sign in again" },
  unconfirmed: {
    label: "Session not confirmed",
    title: "Refloat cannot confirm your session with the identity provider.",
  },
  "other-user": {
    label: "Another user",
    title: "Someone else has signed in with this browser.",
    action: "Go on as them",
  },
  "no-access": { label: "No access", title: "You no longer have access.", action: "See why" },
};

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

/** Why Refloat refuses this page's stream, if it does. An EventSource cannot tell a refusal from silence. */
export function useLockout(): Lockout | undefined {
  const isLost = useConnectionStatus() === "lost";
  const { data } = useQuery({
    queryKey: ["lockout", isLost],
    queryFn: askWhyLost,
    enabled: isLost,
    refetchInterval: ASK_EVERY_MS,
    gcTime: 0,
  });
  return data ?? undefined;
}
