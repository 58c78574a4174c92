export function StaleMark() {
  return (
    <span
      title="Its evidence cannot be read just now"
      className="rounded border border-line-strong bg-surface px-1.5 text-xs font-medium"
    >
      Stale
    </span>
  );
}
