import type { ReactNode } from "react";

/** Each filter applies as it changes, so there is nothing to submit. */
export function FilterForm({ label, children }: { label: string; children: ReactNode }) {
  return (
    <form
      role="search"
      aria-label={label}
      onSubmit={(event) => event.preventDefault()}
      className="flex flex-wrap items-center gap-2"
    >
      {children}
    </form>
  );
}
