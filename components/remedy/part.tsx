import type { ReactNode } from "react";

export function Part({ title, beside, children }: { title: string; beside?: ReactNode; children: ReactNode }) {
  return (
    <div className="flex flex-col gap-1.5">
      <div className="flex items-baseline justify-between gap-3 text-xs text-muted">
        <h3 className="font-semibold">{title}</h3>
        {beside}
      </div>
      {children}
    </div>
  );
}
