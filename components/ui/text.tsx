// How names, objects, times and commands are written on every page.
import { formatMoment } from "@/lib/api/duration";

const TAIL = 6;
const NEVER_CUT_BELOW = 16;

interface Props {
  children: string;
  className?: string;
  /** The tooltip. Default: the name, if it may be cut. */
  title?: string;
}

/** A name that is cut in the middle when there is no room, because generated names differ only at the end. */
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

/** Splits the public spelling of an object, `Kind/namespace/name`. */
export function splitObject(object: string): { kind: string; name: string } {
  const [kind = "", , ...name] = object.split("/");
  return { kind, name: name.join("/") };
}

/** "Machine core-1-cp-b4n8q". */
export function shortObject(object: string): string {
  const { kind, name } = splitObject(object);
  return `${kind} ${name}`.trim();
}

export function Moment({ at }: { at: string }) {
  return (
    <time dateTime={at} className="whitespace-nowrap">
      {formatMoment(at)}
    </time>
  );
}

/** A shell command. One click selects all of it. */
export function Command({ children }: { children: string }) {
  return (
    <pre className="rounded-md border border-line bg-page px-3 py-2 text-xs whitespace-pre-wrap select-all">
      {children}
    </pre>
  );
}
