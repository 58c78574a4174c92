import type { LinkProps } from "./use-url-state";

interface Props<Tab extends string> {
  label: string;
  titles: Record<Tab, string>;
  current: Tab;
  linkTo: (tab: Tab, options: { history: "push" | "replace" }) => LinkProps;
}

/** Tabs within a page. Back steps through them. */
export function Tabs<Tab extends string>({ label, titles, current, linkTo }: Props<Tab>) {
  return (
    <nav aria-label={label} className="flex flex-wrap gap-x-5 border-b border-line max-sm:gap-x-3">
      {(Object.keys(titles) as Tab[]).map((tab) => (
        <a
          key={tab}
          {...linkTo(tab, { history: tab === current ? "replace" : "push" })}
          aria-current={tab === current ? "true" : undefined}
          className="-mb-px border-b-2 border-transparent py-1.5 text-muted hover:text-ink aria-[current]:border-accent aria-[current]:font-semibold aria-[current]:text-ink"
        >
          {titles[tab]}
        </a>
      ))}
    </nav>
  );
}
