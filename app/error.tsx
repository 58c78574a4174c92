"use client";

import { PageTitle } from "@/components/fleet/page-title";
import { PageHeading } from "@/components/ui/headings";

export default function PageError({ retry }: { retry: () => void }) {
  return (
    <>
      <PageTitle name="Error" />
      <PageHeading title="Refloat could not show this page">
        This says nothing about your clusters. The cause is in Refloat’s log or the browser’s console.
      </PageHeading>
      <button type="button" className="control self-start font-medium" onClick={() => retry()}>
        Try again
      </button>
    </>
  );
}
