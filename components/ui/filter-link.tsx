import type { LinkProps } from "./use-url-state";

interface Props {
  link: LinkProps;
  isChosen: boolean;
  /** How many rows it would show. */
  amount?: number;
  children: string;
}

export function FilterLink({ link, isChosen, amount, children }: Props) {
  return (
    <a
      {...link}
      aria-current={isChosen ? "true" : undefined}
      className="h-8 content-center rounded-md border border-transparent px-2.5 text-muted hover:text-ink aria-[current]:border-line-strong aria-[current]:bg-surface aria-[current]:font-medium aria-[current]:text-ink"
    >
      {children}
      {amount !== undefined && <span className="text-xs tabular-nums"> {amount}</span>}
    </a>
  );
}
