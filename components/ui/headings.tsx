import { useId, type ReactNode } from "react";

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

export function Section({ title, children }: { title: string; children: ReactNode }) {
  const id = useId();
  return (
    <section aria-labelledby={id} className="mt-1 flex flex-col gap-2">
      <h2 id={id} className="text-xs font-semibold text-muted">
        {title}
      </h2>
      {children}
    </section>
  );
}

/** A titled part of a card or a dialog. */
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

/** A line that unfolds into its details. */
export function Disclosure({
  summary,
  className,
  children,
}: {
  summary: string;
  className?: string;
  children: ReactNode;
}) {
  return (
    <details className={className}>
      <summary className="w-fit py-0.5 text-xs text-muted hover:text-ink">{summary}</summary>
      {children}
    </details>
  );
}
