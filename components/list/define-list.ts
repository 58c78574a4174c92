import { createLoader, createParser, parseAsString, type inferParserType, type ParserMap } from "nuqs/server";
import { selectorError } from "@/lib/api/selector-syntax";

export const LONGEST_SEARCH = 200;

export const parseAsText = parseAsString.withDefault("");

/** The position of a page in its list. `useList` resets each such parameter when a filter changes. */
export const parseAsOffset = createParser({
  parse: (text) => (/^\d{1,9}$/.test(text) ? Number(text) : null),
  serialize: String,
}).withDefault(0);

/** The filters that most lists have. */
export const FLEET_FILTERS = { managementCluster: parseAsText, labelSelector: parseAsText };

/** A link may carry a selector that is wrong. The request leaves it out, and `LabelFilter` says so. */
export const validSelector = (text: string): string => (selectorError(text) ? "" : text.trim());

/** Makes what a person has typed fit for a request. */
const CLEANERS: Record<string, (text: string) => string> = {
  search: (text) => text.trim().slice(0, LONGEST_SEARCH),
  labelSelector: validSelector,
};

interface Definition<Filters, State> {
  /** The URL parameters that narrow the list. Each goes into the request under the same name. */
  filters: Filters;
  /** The page's other URL parameters, such as the row that is unfolded. */
  state?: State;
  pageSize?: number;
}

type Filter<Filters extends ParserMap> = { [Name in keyof Filters]?: NonNullable<inferParserType<Filters[Name]>> };

/** What the URL of a list page holds. The server renders the page from it, and `useList` changes it in the browser. */
export function defineList<Filters extends ParserMap, State extends ParserMap = Record<never, never>>({
  filters,
  state = {} as State,
  pageSize = 25,
}: Definition<Filters, State>) {
  const parsers = { ...filters, ...state, offset: parseAsOffset };
  return {
    parsers,
    filterNames: Object.keys(filters),
    pageSize,
    load: createLoader(parsers),

    /** The filters that are in force, for a request. */
    filterOf(url: Record<string, unknown>) {
      const cleaned = Object.keys(filters).map((name) => [name, CLEANERS[name]?.(String(url[name])) ?? url[name]]);
      return Object.fromEntries(cleaned.filter(([, value]) => value)) as Filter<Filters>;
    },

    pageOf: ({ offset }: { offset: number }) => ({ offset, limit: pageSize }),
  };
}

export type UrlOf<List extends { parsers: ParserMap }> = inferParserType<List["parsers"]>;
