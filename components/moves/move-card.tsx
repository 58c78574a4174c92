import { Elapsed } from "@/components/fleet/elapsed";
import { useList } from "@/components/list/use-list";
import { clusterPath } from "@/components/paths";
import { RemedyButtons } from "@/components/remedies/remedy-buttons";
import { TextLink } from "@/components/ui/link";
import { Status, type StatusTone } from "@/components/ui/status";
import { splitObject } from "@/components/ui/text";
import type { MoveSide as Side } from "@/lib/api/moves";
import { count } from "@/lib/api/words";
import type { View } from "@/server/features/queries";
import { moveList } from "./moves-url";

type MoveRow = View<"moves">["rows"][number];

const STATES: Record<MoveRow["state"], { tone: StatusTone; word: string }> = {
  stopped: { tone: "critical", word: "Stopped" },
  running: { tone: "moving", word: "Running" },
  unknown: { tone: "unknown", word: "Unknown" },
};

const STEPS = {
  creating: "copying to the target",
  copied: "all copied, nothing deleted",
  deleting: "deleting from the source",
};

function describeStep({ state, step, sides }: MoveRow): string {
  if (!step) return sides.length === 1 ? "Only one side is visible." : "The step is unknown.";
  if (step === "diverged") return "Each side lacks something that the other has.";
  return `${state === "unknown" ? "Last step seen" : "Step reached"}: ${STEPS[step]}.`;
}

export function MoveCard({ move }: { move: MoveRow }) {
  const { managementCluster, namespace, name, state, lastProgressAt, advice, sides } = move;
  return (
    <article aria-label={`${namespace}/${name}`} className="panel flex flex-col gap-3 p-4 wrap-anywhere">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <Status tone={STATES[state].tone}>{STATES[state].word}</Status>
        <h3 className="text-[0.9375rem] font-semibold">{`${namespace} / ${name}`}</h3>
        {lastProgressAt && (
          <span className="text-xs text-muted">
            last step <Elapsed since={lastProgressAt} managementCluster={managementCluster} /> ago
          </span>
        )}
      </div>
      <p>
        <strong className="font-medium">{describeStep(move)}</strong> {advice}
      </p>
      <div className="grid gap-3 md:grid-cols-2">
        {sides.map((side) => (
          <MoveSide key={side.role} move={move} side={side} />
        ))}
        {sides.length === 1 && (
          <p className="hatched content-center rounded-md border border-line p-3 text-muted">
            The other side is in no management cluster that you can see here.
          </p>
        )}
      </div>
      {move.objectCount > 0 && <MoveObjects move={move} />}
    </article>
  );
}

const ROLES = { source: "Source", target: "Target" };

const VERDICTS: Record<Side["verdict"], { tone: StatusTone; word: string }> = {
  safe: { tone: "fine", word: "Safe to resume" },
  unsafe: { tone: "critical", word: "Do not resume" },
  whole: { tone: "unknown", word: "Whole, but check for other copies first" },
  undecided: { tone: "unknown", word: "Do not resume yet" },
};

/** One side of a move. An unsafe side has a button too, because its plan explains the refusal. */
function MoveSide({ move: { namespace, name, sides }, side }: { move: MoveRow; side: Side }) {
  const { role, managementCluster, verdict, faults } = side;
  const { tone, word } = VERDICTS[verdict];
  const isEither = verdict === "safe" && sides.every((other) => other.verdict === "safe");
  return (
    <div
      role="group"
      aria-label={ROLES[role]}
      className={`flex items-start justify-between gap-3 rounded-md border p-3 ${verdict === "safe" ? "border-accent" : "border-line"}`}
    >
      <div className="flex flex-col items-start gap-0.5">
        <p className="text-muted">
          {ROLES[role]}{" "}
          <TextLink href={clusterPath({ managementCluster, namespace, name })} className="font-semibold text-ink">
            {managementCluster}
          </TextLink>
        </p>
        <Status tone={tone}>{isEither ? `${word}, if the other stays paused` : word}</Status>
        {faults.map((fault) => (
          <p key={fault} className="text-xs text-muted">
            {fault}
          </p>
        ))}
      </div>
      <RemedyButtons
        offers={[{ managementCluster, remedy: "resume", object: `Cluster/${namespace}/${name}` }]}
        label={verdict === "safe" || verdict === "whole" ? undefined : "Why not"}
        className="shrink-0"
      />
    </div>
  );
}

const PRESENCES = {
  present: { word: "Present", look: "text-muted" },
  deleting: { word: "Deleting", look: "font-semibold text-warning" },
  absent: { word: "Absent", look: "font-semibold text-critical" },
  unknown: { word: "Unknown", look: "font-semibold" },
};

function MoveObjects({ move: { id, objects, objectCount, differences, unknowns } }: { move: MoveRow }) {
  const { url, linkTo } = useList(moveList);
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
        <TextLink {...linkTo({ move: isUnfolded ? null : id })} aria-expanded={isUnfolded} className="py-0.5 text-xs">
          {isUnfolded ? "Show fewer objects" : "Show more objects"}
        </TextLink>
      )}
    </div>
  );
}
