"use client";

import { NuqsAdapter } from "nuqs/adapters/next/app";
import type { ReactNode } from "react";
import { LiveProvider } from "@/components/live/live-provider";

export function Providers({ renderedAt, children }: { renderedAt: number; children: ReactNode }) {
  return (
    <NuqsAdapter>
      <LiveProvider renderedAt={renderedAt}>{children}</LiveProvider>
    </NuqsAdapter>
  );
}
