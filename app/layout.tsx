import "@fontsource-variable/inter/wght.css";
import "./globals.css";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { FLEET_VIEW } from "@/components/live/view-key";
import { withBasePath } from "@/components/paths";
import { BareShell } from "@/components/shell/bare-shell";
import { Providers, Shell } from "@/components/shell/shell";
import { openPage } from "./_server/access";
import { Prefetched } from "./_server/prefetched";

export const metadata: Metadata = { icons: withBasePath("/icon.svg") };

// A layout protects nothing: Next renders a page without it on request. Each page has its own wrapper.
export default openPage(({ me, access, isDatabaseInMemory }, { children }: { children: ReactNode }) => (
  <html lang="en" data-user={me?.name}>
    <body className="flex min-h-dvh flex-col bg-page text-sm text-ink antialiased">
      {access ? (
        <Providers renderedAt={Date.now()}>
          <Prefetched views={[FLEET_VIEW]}>
            <Shell me={access.me} isDatabaseInMemory={isDatabaseInMemory}>
              {children}
            </Shell>
          </Prefetched>
        </Providers>
      ) : (
        <BareShell me={me}>{children}</BareShell>
      )}
    </body>
  </html>
));
