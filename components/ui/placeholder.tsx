import type { ReactNode } from "react";
import { Notice } from "./notice";

export function Empty({ children }: { children: ReactNode }) {
  return <p className="panel px-4 py-6 text-center wrap-anywhere text-muted">{children}</p>;
}

/** Stands in for a view that has not arrived. */
export function Pending({ what, error }: { what: string; error: Error | null }) {
  return (
    <div role="status">
      {error ? (
        <Notice tone="critical" title={`Could not load ${what}.`}>
          {error.message} This page keeps trying.
        </Notice>
      ) : (
        <Empty>Loading {what}…</Empty>
      )}
    </div>
  );
}
