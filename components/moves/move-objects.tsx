import { splitObject } from "@/components/ui/object-name";
import { useUrlState } from "@/components/ui/use-url-state";
import type { MoveRow } from "@/lib/api/views";
import { count } from "@/lib/api/words";
import { movesUrl } from "./moves-url";

const PRESENCES = {
  present: { word: "Present", look: "text-muted" },
  deleting: { word: "Deleting", look: "font-semibold text-warning" },
  absent: { word: "Absent", look: "font-semibold text-critical" },
  unknown: { word: "Unknown", look: "font-semibold" },
};

export function MoveObjects({ move: { id, objects, objectCount, differences, unknowns } }: { move: MoveRow }) {
  const { state: url, linkTo } = useUrlState(movesUrl);
  const isUnfolded = url.move === id;
  const hidden = objectCount - objects.length;
  // "0 differences" would read as "the same" beside objects that could not be compared.
  const tally = [
    ...(differences > 0 || unknowns === 0 ? [count(differences, "difference")] : []),
    ...(unknowns > 0 ? [`${unknowns} not compared`] : []),
  ];
  return (
    <div className="flex flex-col items-start gap-1">
      <table className="w-full table-fixed text-left">
        <thead className="text-xs text-muted">
          <tr className="*:py-1 *:font-semibold">
            <th scope="col">{[count(objectCount, "object"), ...tally].join(", ")}</th>
            <th scope="col" className="w-18 md:w-1/4">
              Source
            </th>
            <th scope="col" className="w-18 md:w-1/4">
              Target
            </th>
          </tr>
        </thead>
        <tbody>
          {objects.map(({ object, source, target }, index) => (
            <tr key={`${index} ${object}`} className="border-t border-line *:py-1">
              <th scope="row" className="pr-3 font-medium">
                <span className="font-normal text-muted">{splitObject(object).kind}</span> {splitObject(object).name}
              </th>
              <td className={PRESENCES[source].look}>{PRESENCES[source].word}</td>
              <td className={PRESENCES[target].look}>{PRESENCES[target].word}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {isUnfolded && hidden > 0 && <p className="text-xs text-muted">GET /api/v1/moves lists the other {hidden}.</p>}
      {(isUnfolded || hidden > 0) && (
        <a
          {...linkTo({ move: isUnfolded ? null : id })}
          aria-expanded={isUnfolded}
          className="text-link py-0.5 text-xs"
        >
          {isUnfolded ? "Show fewer objects" : "Show more objects"}
        </a>
      )}
    </div>
  );
}
