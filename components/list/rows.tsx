import type { ReactNode } from "react";
import { TextLink } from "@/components/ui/link";
import { Empty, Pending } from "@/components/ui/notice";
import type { LinkProps } from "@/components/ui/use-url-state";
import { ClearFilters } from "./filters";
import type { ListState } from "./use-list";

interface RowsProps<Page> {
  list: ListState;
  query: { data?: Page; error: Error | null; isPlaceholderData?: boolean };
  /** Completes "Loading …" and "Could not load …". */
  what: string;
  /** The sentence for a list without rows. */
  empty: string;
  /** The sentence instead of `empty` while a filter is set. */
  noMatch?: string;
  /** The list's `paging`, if a pager follows the rows. A view that says where its page begins overrides `offset`. */
  paging?: Omit<PagerProps, "page"> & { offset: number };
  children: (page: Page) => ReactNode;
}

/** Shows a list's rows, or why there are none: they are loading, could not be loaded, or do not exist. */
export function Rows<Page extends { total: number; offset?: number }>(props: RowsProps<Page>) {
  const { list, query, what, empty, noMatch, paging, children } = props;
  const { data, error, isPlaceholderData } = query;
  // That the previous filter matched nothing says nothing about the present one.
  if (!data || (isPlaceholderData && data.total === 0)) return <Pending what={what} error={error} />;
  return (
    <>
      {error && <Pending what={`the newest state of ${what}`} error={error} />}
      {data.total > 0 ? (
        <>
          {children(data)}
          {paging && <Pager {...paging} page={{ offset: data.offset ?? paging.offset, total: data.total }} />}
        </>
      ) : (
        <Empty>
          {list.clearLink ? (noMatch ?? empty) : empty} <ClearFilters list={list} />
        </Empty>
      )}
    </>
  );
}

interface PagerProps {
  label?: string;
  page: { offset: number; total: number };
  size: number;
  linkTo: (offset: number) => LinkProps;
}

export function Pager({ label = "Pages", page: { offset, total }, size, linkTo }: PagerProps) {
  const end = Math.min(offset + size, total);
  if (offset === 0 && end === total) return null;
  const isPastEnd = offset >= total;
  const previous = isPastEnd ? (Math.ceil(total / size) - 1) * size : offset - size;
  return (
    <nav aria-label={label} className="flex gap-4 text-xs text-muted">
      {isPastEnd ? `This page lies past the end of the list, which has ${total}.` : `${offset + 1}–${end} of ${total}`}
      {offset > 0 && <TextLink {...linkTo(Math.max(0, previous))}>{isPastEnd ? "Last page" : "Previous"}</TextLink>}
      {end < total && <TextLink {...linkTo(end)}>Next</TextLink>}
    </nav>
  );
}
