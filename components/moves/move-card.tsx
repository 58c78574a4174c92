import { Elapsed } from "@/components/fleet/elapsed";
import { Status, type StatusTone } from "@/components/ui/status";
import type { MoveRow } from "@/lib/api/views";
import { MoveObjects } from "./move-objects";
import { MoveSide } from "./move-side";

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
