"use client";

import { useSyncExternalStore } from "react";
import { LOCKOUTS } from "@/components/live/lockout";
import { withBasePath } from "@/components/paths";
import { PageHeading } from "@/components/ui/headings";
import { Notice } from "@/components/ui/notice";
import type { SignInFailure } from "@/lib/api/identity";
import type { SessionProblem } from "@/lib/api/problem";

const FAILURES: Record<SignInFailure, string> = {
  expired: "It took too long, was used already, or began in another browser. Try again.",
  denied: "The identity provider turned it down.",
  invalid: "The identity provider’s answer did not pass Refloat’s checks. Refloat’s log has the cause.",
  unreachable: "Refloat cannot reach the identity provider. Try again in a moment.",
  issuer:
    "The identity provider is not the issuer that auth.oidc.issuer names. Whoever runs Refloat must correct that, and its log has the details.",
  "no-name": "The identity provider gave no verified name for you. Check auth.oidc.userClaim.",
  "too-many": "There were too many attempts from your address. Try again in a minute.",
};

interface Props {
  byProxy: boolean;
  returnTo: string;
  /** The failure's id comes from the URL, so it only chooses among fixed words. */
  failure: string | null;
  sessionProblem?: SessionProblem;
  hasSignedOut: boolean;
  isUnavailable: boolean;
}

export function SignInPage({ byProxy, returnTo, failure, sessionProblem, hasSignedOut, isUnavailable }: Props) {
  const explanation = Object.entries(FAILURES).find(([known]) => known === failure)?.[1];
  return (
    <div className="mx-auto mt-[12vh] flex w-full max-w-md flex-col gap-4 rounded-lg border border-line bg-surface p-6">
      <title>Sign in · Refloat</title>
      <PageHeading title={hasSignedOut ? "You are signed out" : "Sign in to Refloat"}>
        {byProxy
          ? "Refloat expects its sign-in proxy to say who you are. This request did not come from that proxy, or named no one."
          : hasSignedOut
            ? "You may still be signed in at your identity provider."
            : "You will go to your organisation’s identity provider, and come back here."}
      </PageHeading>
      {explanation && (
        <Notice tone="critical" title="The sign-in failed.">
          {explanation}
        </Notice>
      )}
      {sessionProblem && !explanation && (
        <Notice tone="warning" title={LOCKOUTS[sessionProblem].title}>
          {sessionProblem === "unconfirmed" ? "Reload once the provider is back." : "Sign in to go on where you were."}
        </Notice>
      )}
      {isUnavailable && (
        <Notice tone="warning" title="Refloat’s database is unavailable.">
          Nobody can sign in until it is back. This says nothing about your clusters. Reload to try again.
        </Notice>
      )}
      {!byProxy && !isUnavailable && <SignInLink returnTo={returnTo} />}
    </div>
  );
}

function onHashChange(listener: () => void) {
  addEventListener("hashchange", listener);
  return () => removeEventListener("hashchange", listener);
}

/** The server never sees the anchor of the page that was asked for, so the browser adds it to `returnTo`. */
function SignInLink({ returnTo }: { returnTo: string }) {
  const anchor = useSyncExternalStore(
    onHashChange,
    () => location.hash,
    () => "",
  );
  const wanted = returnTo.includes("#") ? returnTo : returnTo + anchor;
  return (
    <a
      href={withBasePath(`/auth/start?returnTo=${encodeURIComponent(wanted)}`)}
      className="control content-center self-start border-ink! bg-ink! font-medium text-surface!"
    >
      Sign in
    </a>
  );
}
