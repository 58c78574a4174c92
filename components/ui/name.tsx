const TAIL = 6;
const NEVER_CUT_BELOW = 16;

/** Cut in the middle when there is no room, because generated names differ only at the end. */
export function Name({ children: name, className = "" }: { children: string; className?: string }) {
  if (name.length < NEVER_CUT_BELOW) return <span className={`whitespace-nowrap ${className}`}>{name}</span>;
  return (
    <span title={name} className={`relative inline-flex max-w-full min-w-0 whitespace-pre ${className}`}>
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
