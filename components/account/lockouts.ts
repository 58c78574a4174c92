import type { SessionProblem } from "@/lib/api/problem";

/** Why Refloat refuses a page that it once served. */
export type Lockout = SessionProblem | "signed-out" | "other-user" | "no-access";

interface Words {
  /** For the header and the tab's title. */
  label: string;
  title: string;
  /** On the button that reloads the page. Absent if the page recovers by itself. */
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
