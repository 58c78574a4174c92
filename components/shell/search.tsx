import { useCombobox } from "downshift";
import { useRouter } from "next/navigation";
import { useEffect, useRef, useState, type SyntheticEvent } from "react";
import { useFleet } from "@/components/fleet/fleet-context";
import { Place } from "@/components/fleet/place";
import { describeUnreadable } from "@/components/fleet/sync-status";
import { LONGEST_SEARCH } from "@/components/list/define-list";
import { withBasePath } from "@/components/paths";
import { describeOmitted, matchesOf, outcomeOf, useSearch, type Match } from "./search-matches";

export function FleetSearch() {
  const router = useRouter();
  const input = useSearchShortcut();
  const unseen = describeUnreadable(useFleet());
  const [text, setText] = useState("");
  const search = text.trim();
  const { shown, answer, error, fetchAnswer } = useSearch(search);
  const matches = shown ? matchesOf(shown) : [];
  const omitted = answer && describeOmitted(answer);

  function go(path: string) {
    setText("");
    input.current?.blur();
    router.push(path);
  }

  /** Enter leads to the same place, however soon after the last letter it comes. */
  async function submit(event: SyntheticEvent) {
    event.preventDefault();
    if (search) go(outcomeOf(search, answer ?? (await fetchAnswer().catch(() => undefined))).path);
  }

  const { isOpen, highlightedIndex, getInputProps, getMenuProps, getItemProps } = useCombobox<Match>({
    items: matches,
    inputValue: text,
    selectedItem: null,
    itemToString: () => "",
    onStateChange({ type, selectedItem }) {
      const { InputKeyDownEnter, ItemClick, InputKeyDownEscape } = useCombobox.stateChangeTypes;
      if (selectedItem && (type === InputKeyDownEnter || type === ItemClick)) go(selectedItem.path);
      if (type === InputKeyDownEscape) setText("");
    },
  });

  return (
    <form
      role="search"
      aria-label="Fleet"
      action={withBasePath("/clusters")}
      onSubmit={(event) => void submit(event)}
      className="my-2.5 min-w-24 grow basis-0 sm:relative sm:max-w-64 sm:min-w-40"
    >
      <input
        {...getInputProps({
          ref: input,
          "aria-label": "Find a cluster or finding, or any object",
          onChange: (event) => setText(event.currentTarget.value),
          // While the list is open, downshift keeps Enter from submitting the form.
          onKeyDown: (event) => event.key === "Enter" && highlightedIndex < 0 && void submit(event),
        })}
        name="search"
        placeholder="Search… /"
        aria-keyshortcuts="/ Control+K Meta+K"
        maxLength={LONGEST_SEARCH}
        spellCheck={false}
        className="control w-full border-line bg-page"
      />
      <div
        hidden={!isOpen || !search}
        className="panel absolute inset-x-4 z-20 mt-1 overflow-hidden border-line-strong shadow-lg sm:right-0 sm:left-auto sm:w-104"
      >
        <ul {...getMenuProps({ "aria-label": "Matches" })}>
          {matches.map((match, index) => (
            <li
              key={match.path}
              {...getItemProps({ item: match, index })}
              className={`flex cursor-pointer items-center justify-between gap-3 border-l-2 px-3 py-1.5 ${index === highlightedIndex ? "border-accent bg-raised" : "border-transparent"}`}
            >
              <span className="flex min-w-0 flex-col">
                {match.title}
                <Place managementCluster={match.managementCluster} className="text-xs text-muted">
                  {match.within}
                </Place>
              </span>
              <span className="shrink-0">{match.status}</span>
            </li>
          ))}
        </ul>
        <p role="status" className="bg-page px-3.5 py-1.5 text-xs text-muted">
          {error?.message ?? (highlightedIndex >= 0 ? "Enter opens it" : outcomeOf(search, answer).hint)}
          {omitted && ` · ${omitted}`}
          {unseen && ` · ${unseen}`}
        </p>
      </div>
    </form>
  );
}

const isTyping = (target: EventTarget | null): boolean =>
  target instanceof HTMLElement && target.matches("input, textarea, select, [contenteditable]");

/** Ctrl-K or Cmd-K works from a field too. */
const isShortcut = ({ key, ctrlKey, metaKey, target }: KeyboardEvent): boolean =>
  ctrlKey || metaKey ? key === "k" : key === "/" && !isTyping(target);

function useSearchShortcut() {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    function focus(event: KeyboardEvent) {
      if (!isShortcut(event)) return;
      event.preventDefault();
      input.current?.focus();
      input.current?.select();
    }
    document.addEventListener("keydown", focus);
    return () => document.removeEventListener("keydown", focus);
  }, []);
  return input;
}
