import { splitEntries } from "./entries";
import { textOf, tidy } from "./excerpt";

/** The end of a run. A line without structure is kept whole, because a panic has none. */
export const lastWordsIn = (tail: string): string[] =>
  splitEntries(tail).map(({ text, record }) => (record ? textOf(record) : tidy(text)));
