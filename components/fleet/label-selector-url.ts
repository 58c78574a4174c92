import { parseAsString } from "nuqs/server";
import { selectorError } from "@/lib/api/selector-syntax";

/** Spread it into the URL state of a page that has a `LabelFilter`. */
export const labelSelectorUrl = { labelSelector: parseAsString.withDefault("") };

/** For a request. A link may carry a selector that is wrong: `LabelFilter` then says that it is not applied. */
export const validSelector = (text: string): string | undefined =>
  selectorError(text) ? undefined : text.trim() || undefined;
