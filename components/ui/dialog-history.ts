// An open dialog has an entry in the browser's history, so that Back closes it and leaves the page beneath.
import { useEffect, useEffectEvent } from "react";

const isDialogEntry = (): boolean => (history.state as { isDialog?: boolean } | null)?.isDialog === true;

const addEntry = (): void => history.pushState({ isDialog: true }, "");

/** For a link in a dialog, whose page takes over the dialog's entry. */
export const keepEntry = (): void => history.replaceState({ isDialog: false }, "");

export function useCloseOnBack(onClose: () => void, isBusy = false): void {
  const onBack = useEffectEvent(() => (isBusy ? addEntry() : onClose()));
  useEffect(() => {
    if (!isDialogEntry()) addEntry();
    const listener = () => onBack();
    addEventListener("popstate", listener);
    return () => {
      removeEventListener("popstate", listener);
      // Deferred, because a dialog that follows this one at once takes over its entry.
      setTimeout(() => isDialogEntry() && !document.querySelector("dialog[open]") && history.back());
    };
  }, []);
}
