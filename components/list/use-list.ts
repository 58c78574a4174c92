import type { SingleParserBuilder, Values } from "nuqs";
import type { Nullable, ParserMap } from "nuqs/server";
import type { Controlled } from "@/components/ui/fields";
import { useUrlState, type LinkProps } from "@/components/ui/use-url-state";
import { parseAsOffset } from "./define-list";

/** One URL parameter as text, to spread into a control. The empty text stands for its default. */
export interface UrlField extends Controlled {
  linkTo: (value: string) => LinkProps;
}

/** What `ListPage` and its parts need of a list, whichever parameters it has. */
export interface ListState {
  fields: Partial<Record<string, UrlField>>;
  /** Clears the filters. Undefined while none is set. */
  clearLink?: LinkProps;
}

interface List<Parsers> {
  parsers: Parsers;
  filterNames: string[];
  pageSize: number;
}

const cleared = (names: string[]) => Object.fromEntries(names.map((name) => [name, null]));

/** A list's state in the URL. A change through `fields` or `clearLink` goes back to the list's first page. */
export function useList<Parsers extends ParserMap>({ parsers, filterNames, pageSize }: List<Parsers>) {
  type Change = Partial<Nullable<Values<Parsers>>>;
  const { state: url, setState, linkTo } = useUrlState(parsers);
  const offsets = Object.keys(parsers).filter((name) => parsers[name] === parseAsOffset);
  const fromFirstPage = (change: Record<string, unknown>) => ({ ...change, ...cleared(offsets) }) as Change;

  const fields = Object.keys(parsers).map((name): [string, UrlField] => {
    const parser = parsers[name] as SingleParserBuilder<unknown>;
    const changeTo = (text: string) => fromFirstPage({ [name]: text ? parser.parse(text) : null });
    const field = {
      name,
      value: url[name] === null ? "" : parser.serialize(url[name]),
      onChange: (text: string) => void setState(changeTo(text)),
      linkTo: (text: string) => linkTo(changeTo(text)),
    };
    return [name, field];
  });

  return {
    url,
    setState,
    linkTo,
    fields: Object.fromEntries(fields) as Record<keyof Parsers, UrlField>,
    clearLink: filterNames.some((name) => url[name]) ? linkTo(fromFirstPage(cleared(filterNames))) : undefined,
    /** For `Rows`, or to spread into a `Pager`. */
    paging: { offset: url.offset as number, size: pageSize, linkTo: (offset: number) => linkTo({ offset } as Change) },
  };
}
