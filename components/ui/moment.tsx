/** In UTC, as Kubernetes and its controllers' logs write it. */
export function Moment({ at }: { at: string }) {
  return (
    <time dateTime={at} className="whitespace-nowrap">
      {at.slice(0, 19).replace("T", " ")} UTC
    </time>
  );
}
