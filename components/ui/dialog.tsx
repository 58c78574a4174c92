import {
  createContext,
  Suspense,
  use,
  useCallback,
  useEffect,
  useEffectEvent,
  useId,
  useLayoutEffect,
  useRef,
  useState,
  type ComponentProps,
  type ReactNode,
} from "react";
import { LiveButton } from "./button";
import { Link } from "./link";

interface Props {
  title: string;
  /** While this is set, neither Escape nor Back closes the dialog. */
  isBusy?: boolean;
  onClose: () => void;
  children: ReactNode;
}

/** A dialog is modal while it is rendered. Focus starts on the title, so that a stray key presses nothing. */
export function Dialog({ title, isBusy, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useCloseOnBack(onClose, isBusy);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    // Closing the dialog hands the focus back, which removing it would not.
    return () => element?.close();
  }, []);

  return (
    <dialog
      ref={dialog}
      aria-labelledby={id}
      onCancel={(event) => isBusy && event.preventDefault()}
      onClose={({ currentTarget }) => currentTarget.open || onClose()}
      className="panel m-auto border-line-strong max-h-[calc(100dvh-1.5rem)] w-168 max-w-[calc(100vw-1.5rem)] flex-col gap-4 overscroll-contain p-4 wrap-anywhere text-ink shadow-2xl backdrop:bg-[#0f172a]/50 open:flex sm:p-6"
    >
      <h2 id={id} tabIndex={-1} className="-mb-3 text-lg font-bold tracking-tight outline-none">
        {title}
      </h2>
      {children}
    </dialog>
  );
}

type RenderDialog = (onClose: () => void) => ReactNode;

const OpenDialog = createContext<((render: RenderDialog) => void) | undefined>(undefined);

/** Holds a dialog above the pages. A row may regroup or leave its list at any time, and would take what was typed with it. */
export function DialogProvider({ children }: { children: ReactNode }) {
  const [shown, setShown] = useState<{ turn: number; render: RenderDialog }>();
  const open = useCallback((render: RenderDialog) => setShown((last) => ({ turn: (last?.turn ?? 0) + 1, render })), []);
  return (
    <OpenDialog value={open}>
      {children}
      <Suspense key={shown?.turn}>{shown?.render(() => setShown(undefined))}</Suspense>
    </OpenDialog>
  );
}

/** Opens a dialog, which keeps the props that it was opened with, so what is confirmed is what was read. */
export function DialogOpener({ dialog, children }: { dialog: RenderDialog; children: ReactNode }) {
  const open = use(OpenDialog);
  if (!open) throw new Error("This component needs a DialogProvider above it.");
  return (
    <LiveButton aria-haspopup="dialog" onClick={() => open(dialog)}>
      {children}
    </LiveButton>
  );
}

/** A link out of a dialog. `onLeave` must close the dialog. */
export function DialogLink({ onLeave, ...props }: ComponentProps<typeof Link> & { onLeave: () => void }) {
  function leave() {
    keepEntry();
    onLeave();
  }
  return <Link replace onNavigate={leave} {...props} />;
}

export function DialogButtons({ children }: { children: ReactNode }) {
  return <div className="flex flex-wrap items-center justify-end gap-2">{children}</div>;
}

// An open dialog has an entry in the browser's history, so that Back closes it and leaves the page beneath.
const isDialogEntry = (): boolean => (history.state as { isDialog?: boolean } | null)?.isDialog === true;

const addEntry = (): void => history.pushState({ isDialog: true }, "");

/** Hands the dialog's history entry to the page that a link in the dialog opens. */
const keepEntry = (): void => history.replaceState({ isDialog: false }, "");

function useCloseOnBack(onClose: () => void, isBusy = false): void {
  const onBack = useEffectEvent(() => (isBusy ? addEntry() : onClose()));
  useEffect(() => {
    if (!isDialogEntry()) addEntry();
    const listener = () => onBack();
    addEventListener("popstate", listener);
    return () => {
      removeEventListener("popstate", listener);
      // Going back waits a moment, because a dialog that follows this one at once takes over its entry.
      setTimeout(() => isDialogEntry() && !document.querySelector("dialog[open]") && history.back());
    };
  }, []);
}
