import type { ReactNode } from "react";
import type { WhoAmI } from "@/lib/api/identity";
import { AccountLinks } from "./account-links";

/** The frame for someone who may see nothing of the fleet. */
export function BareShell({ me, children }: { me?: WhoAmI; children: ReactNode }) {
  return (
    <>
      <header className="flex min-h-13 flex-wrap items-center justify-between gap-x-6 border-b border-line bg-surface px-4 sm:px-8">
        <span className="text-base font-bold tracking-tight">Refloat</span>
        {me && <AccountLinks me={me} />}
      </header>
      <main id="main" className="page-width flex flex-col gap-4 pt-6 pb-12">
        {children}
      </main>
    </>
  );
}
