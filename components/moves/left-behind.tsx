import { RemedyButtons } from "@/components/remedy/remedy-buttons";
import { shortObject } from "@/components/ui/object-name";
import type { ReadinessView } from "@/lib/api/views";

export function LeftBehind({ view: { managementCluster, leftBehind, leftBehindCount } }: { view: ReadinessView }) {
  const hidden = leftBehindCount - leftBehind.length;
  return (
    <ul
      aria-label="Left behind"
      className="divide-y divide-warning/25 rounded-md border border-warning/40 bg-warning-wash"
    >
      {leftBehind.map(({ object, neededBy, reason, cause, remedy }) => (
        <li key={object} className="flex gap-x-4 gap-y-2 px-3 py-2 max-sm:flex-col sm:items-center">
          <p className="grow">
            <strong className="font-semibold">{shortObject(object)}</strong> would be left behind, because {reason}.
            {neededBy && ` ${shortObject(neededBy)} needs it.`}
          </p>
          {remedy && <RemedyButtons offers={[{ managementCluster, remedy, object: cause }]} className="shrink-0" />}
        </li>
      ))}
      {hidden > 0 && <li className="px-3 py-2">And {hidden} more, which refloat check-move lists.</li>}
    </ul>
  );
}
