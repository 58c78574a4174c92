/** A shell command. One click selects all of it. */
export function Command({ children }: { children: string }) {
  return (
    <pre className="rounded-md border border-line bg-page px-3 py-2 text-xs whitespace-pre-wrap select-all">
      {children}
    </pre>
  );
}
