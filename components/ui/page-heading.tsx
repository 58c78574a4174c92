import type { ReactNode } from "react";

interface Props {
  above?: ReactNode;
  title: ReactNode;
  beside?: ReactNode;
  children?: ReactNode;
}

export function PageHeading({ above, title, beside, children }: Props) {
  return (
    <div className="flex flex-col gap-1 wrap-anywhere text-muted">
      {above && <p className="text-xs">{above}</p>}
      <div className="flex flex-wrap items-center gap-x-4">
        <h1 className="text-2xl font-bold tracking-tight text-ink">{title}</h1>
        {beside}
      </div>
      {children && <p>{children}</p>}
    </div>
  );
}
