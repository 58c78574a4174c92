import type { Tiles } from "@/lib/api/views";
import { MACHINE_STAGES, type MachineStage } from "@/lib/api/vocabulary";

/** Each stage has a fill or a sign of its own, so that none is told by colour alone. */
const TILES: Record<MachineStage, { word: string; sign?: string; look: string }> = {
  updated: { word: "up to date", look: "border-accent bg-accent" },
  joining: { word: "joining", sign: "+", look: "border-moving bg-moving-wash text-moving" },
  leaving: { word: "leaving", sign: "−", look: "border-dashed border-moving text-moving" },
  failing: { word: "not healthy", sign: "!", look: "border-warning bg-warning text-surface" },
  outdated: { word: "outdated", look: "border-line-strong bg-line" },
};

function Tile({ stage, title }: { stage: MachineStage; title?: string }) {
  const { sign, look } = TILES[stage];
  return (
    <span
      title={title}
      data-sign={sign}
      className={`grid h-3.5 w-3 shrink-0 place-content-center rounded-xs border text-xs leading-none font-bold before:content-[attr(data-sign)] ${look}`}
    />
  );
}

interface Props extends Tiles {
  /** What the Machines are, for a screen reader. */
  label?: string;
  isStale?: boolean;
  className?: string;
}

export function MachineTiles({ machines, machineCount, label = "Machines", isStale, className = "" }: Props) {
  if (machineCount === 0) return <p className="text-xs text-muted">No Machines to show</p>;
  const counts = MACHINE_STAGES.flatMap((stage) => {
    const amount = machines.filter((machine) => machine.stage === stage).length;
    return amount > 0 ? [`${amount} ${TILES[stage].word}`] : [];
  });
  const isSample = machines.length < machineCount;
  return (
    <div
      role="img"
      aria-label={`${label}${isSample ? `, a sample of ${machineCount}` : ""}: ${counts.join(", ")}`}
      className={`flex flex-wrap items-center gap-0.5 ${isStale ? "grayscale" : ""} ${className}`}
    >
      {machines.map(({ name, stage }) => (
        <Tile key={name} stage={stage} title={`${name}: ${TILES[stage].word}`} />
      ))}
      {isSample && <span className="text-xs/3.5 text-muted">+{machineCount - machines.length} more</span>}
    </div>
  );
}

export function TileLegend() {
  return (
    <ul aria-label="What the tiles mean" className="flex flex-wrap gap-x-4 gap-y-1 text-xs text-muted">
      {MACHINE_STAGES.map((stage) => (
        <li key={stage} className="flex items-center gap-1.5">
          <Tile stage={stage} />
          {TILES[stage].word}
        </li>
      ))}
    </ul>
  );
}
