import { createSerializer, useQueryStates, type Nullable, type Options, type ParserMap, type Values } from "nuqs";
import type { MouseEvent } from "react";

export interface LinkProps {
  href: string;
  onClick: (event: MouseEvent) => void;
}

/**
 * State that lives in the URL. `linkTo` changes it through a real link, which also works without JavaScript.
 * A change replaces the browser's history entry. With `history: "push"` it adds one, so that Back undoes it.
 */
export function useUrlState<Parsers extends ParserMap>(parsers: Parsers) {
  const [state, setState] = useQueryStates(parsers);
  const serialize = createSerializer<ParserMap>(parsers);

  const linkTo = (change: Partial<Nullable<Values<Parsers>>>, options?: Pick<Options, "history">): LinkProps => ({
    href: serialize({ ...state, ...change }) || "?",
    onClick(event) {
      const opensElsewhere = event.metaKey || event.ctrlKey || event.shiftKey || event.altKey;
      if (opensElsewhere) return;
      event.preventDefault();
      void setState(change, options);
    },
  });

  return { state, setState, linkTo };
}
