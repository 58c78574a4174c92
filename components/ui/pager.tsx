import type { LinkProps } from "./use-url-state";

interface Props {
  label: string;
  offset: number;
  total: number;
  size: number;
  linkTo: (offset: number) => LinkProps;
}

export function Pager({ label, offset, total, size, linkTo }: Props) {
  const end = Math.min(offset + size, total);
  if (offset === 0 && end === total) return null;
  return (
    <nav aria-label={label} className="flex gap-4 text-xs text-muted">
      {offset + 1}–{end} of {total}
      {offset > 0 && (
        <a {...linkTo(Math.max(0, offset - size))} className="text-link">
          Previous
        </a>
      )}
      {end < total && (
        <a {...linkTo(end)} className="text-link">
          Next
        </a>
      )}
    </nav>
  );
}
