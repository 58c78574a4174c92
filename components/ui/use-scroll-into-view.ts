import { useEffect, useRef } from "react";

/** Gives a ref for a row, which is scrolled into view when it opens. A link may open one far down a list. */
export function useScrollIntoView(isOpen: boolean) {
  const row = useRef<HTMLLIElement>(null);
  // This is no layout effect, because the router's own scroll to the top would undo that.
  useEffect(() => {
    if (isOpen) row.current?.scrollIntoView({ block: "nearest" });
  }, [isOpen]);
  return row;
}
