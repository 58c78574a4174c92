"use client";

import { useSyncExternalStore } from "react";
import { withBasePath } from "@/components/ui/base-path";

function onHashChange(listener: () => void) {
  addEventListener("hashchange", listener);
  return () => removeEventListener("hashchange", listener);
}

/** The server never sees the anchor of the page that was asked for. The browser carries it over to this one. */
export function SignInLink({ returnTo }: { returnTo: string }) {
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
