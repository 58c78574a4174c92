import "@fontsource-variable/inter/wght.css";
import "./globals.css";
import type { ReactNode } from "react";
import { FLEET_VIEW } from "@/components/live/view-key";
import { Providers } from "@/components/shell/providers";
import { Shell } from "@/components/shell/shell";
import { page } from "./_server/access";
import { Prefetched } from "./_server/prefetched";

export default page(({ fleet }, { children }: { children: ReactNode }) => (
  <html lang="en">
    <body className="flex min-h-dvh flex-col bg-page text-sm text-ink antialiased">
      <Providers renderedAt={Date.now()}>
        <Prefetched fleet={fleet} views={[FLEET_VIEW]}>
          <Shell>{children}</Shell>
        </Prefetched>
      </Providers>
    </body>
  </html>
));
