import { useId, useLayoutEffect, useRef, type ComponentProps, type ReactNode } from "react";
import { keepEntry, useCloseOnBack } from "./dialog-history";
import { Link } from "./link";

interface Props {
  title: string;
  /** Neither Escape nor Back closes it. */
  isBusy?: boolean;
  onClose: () => void;
  children: ReactNode;
}

/** Modal for as long as it is rendered. Focus starts on the title, so that a stray key presses nothing. */
export function Dialog({ title, isBusy, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useCloseOnBack(onClose, isBusy);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    // Closing, unlike removal, hands the focus back.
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

/** A link out of a dialog. `onLeave` must close that. */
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
