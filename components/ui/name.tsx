const TAIL = 6;
const NEVER_CUT_BELOW = 16;

interface Props {
  children: string;
  className?: string;
  /** The tooltip. Default: the name, if it may be cut. */
  title?: string;
}

/** Cut in the middle when there is no room, because generated names differ only at the end. */
export function Name({ children: name, className = "", title }: Props) {
  if (name.length < NEVER_CUT_BELOW)
    return (
      <span title={title} className={`whitespace-nowrap ${className}`}>
        {name}
      </span>
    );
  // :where() lets a caller's own maximum width win.
  return (
    <span
      title={title ?? name}
      className={`relative inline-flex min-w-0 whitespace-pre [:where(&)]:max-w-full ${className}`}
    >
      {/* The halves are separate boxes, which would be read out, and copied, as two words. */}
      <span className="sr-only">{name}</span>
      <span aria-hidden className="overflow-hidden text-ellipsis select-none">
        {name.slice(0, -TAIL)}
      </span>
      <span aria-hidden className="select-none">
        {name.slice(-TAIL)}
      </span>
    </span>
  );
}
