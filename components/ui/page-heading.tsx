import type { ReactNode } from "react";

interface Props {
  above?: ReactNode;
  title: ReactNode;
  children?: ReactNode;
}

export function PageHeading({ above, title, children }: Props) {
  return (
    <div className="flex flex-col gap-1 wrap-anywhere text-muted">
      {above && <p className="text-xs">{above}</p>}
      <h1 className="text-2xl font-bold tracking-tight text-ink">{title}</h1>
      {children && <p>{children}</p>}
    </div>
  );
}
