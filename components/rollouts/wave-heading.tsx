import { Chip } from "@/components/list/filters";
import type { UrlField } from "@/components/list/use-list";
import { useIsCurrent } from "@/components/live/live-provider";
import { PageHeading } from "@/components/ui/headings";
import type { WaveResult } from "@/lib/api/rollouts";
import { NEEDS_ATTENTION, WAVE_STATES, type WaveState } from "@/lib/api/vocabulary";
import { count } from "@/lib/api/words";
import { WAVE_LOOKS } from "./wave-line";

type States = WaveResult["states"];

const sumOf = (states: States, some: readonly WaveState[]): number => some.reduce((sum, it) => sum + states[it], 0);

/** A phrase, or none. */
export function needingAttention(states: States): string[] {
  const amount = sumOf(states, NEEDS_ATTENTION);
  return amount > 0 ? [`${amount} ${amount === 1 ? "needs" : "need"} attention`] : [];
}

function describeRest(states: States): string {
  const waiting = sumOf(states, ["would-stall", "ready"]);
  const wouldStall = states["would-stall"] > 0 ? `, of which ${states["would-stall"]} would stall` : "";
  return [
    ...needingAttention(states),
    states.moving > 0 && `${states.moving} moving`,
    waiting > 0 && `${waiting} not started${wouldStall}`,
    states["not-checked"] > 0 && `${states["not-checked"]} not checked`,
  ]
    .filter(Boolean)
    .join(" · ");
}

export function WaveHeading({ to, states, field }: { to?: string; states: States; field: UrlField }) {
  const isCurrent = useIsCurrent();
  const total = sumOf(states, WAVE_STATES);
  if (total === 0 || to === undefined) return <PageHeading title="Rollouts" />;
  const run = !isCurrent ? "ran" : states.done === 1 || total === 1 ? "runs" : "run";
  const title =
    states["not-checked"] === total
      ? `No cluster could be checked for ${to}`
      : `${states.done} of ${count(total, "cluster")} ${run} ${to} on every Node`;
  const isApart = (state: WaveState) => NEEDS_ATTENTION.every((it) => it !== state) || state === field.value;
  return (
    <div className="flex flex-col gap-2">
      <PageHeading title={title}>{describeRest(states)}</PageHeading>
      <Bar states={states} total={total} />
      <div role="group" aria-label="State" className="-mb-1 flex flex-wrap gap-1">
        <Chip field={field} value="" amount={total}>
          All
        </Chip>
        <Chip field={field} value="attention" amount={sumOf(states, NEEDS_ATTENTION)}>
          Needs attention
        </Chip>
        {WAVE_STATES.filter(isApart).map((state) => (
          <Chip key={state} field={field} value={state} amount={states[state]}>
            {WAVE_LOOKS[state].word}
          </Chip>
        ))}
      </div>
    </div>
  );
}

const SEGMENTS: { states: readonly WaveState[]; fill: string }[] = [
  { states: ["done"], fill: "fill-accent" },
  { states: ["moving"], fill: "fill-moving/45" },
  { states: NEEDS_ATTENTION, fill: "fill-warning" },
  { states: ["would-stall"], fill: "fill-critical" },
  { states: ["not-checked", "ready"], fill: "fill-line" },
];

/** One cluster among a thousand still gets a segment that can be seen. */
const LEAST_SHARE = 0.008;

/** The chips below say the same in words. An SVG takes its size from attributes, as the security policy demands. */
function Bar({ states, total }: { states: States; total: number }) {
  const shown = SEGMENTS.map((it) => ({ fill: it.fill, share: sumOf(states, it.states) / total }))
    .filter(({ share }) => share > 0)
    .map(({ fill, share }) => ({ fill, share: Math.max(share, LEAST_SHARE) }));
  const sumUpTo = (end: number) => shown.slice(0, end).reduce((sum, { share }) => sum + share, 0);
  const percent = (share: number) => `${((100 * share) / sumUpTo(shown.length)).toFixed(2)}%`;
  return (
    <svg aria-hidden className="h-3.5 w-full">
      {shown.map(({ fill, share }, index) => (
        <rect
          key={fill}
          x={percent(sumUpTo(index))}
          width={percent(share)}
          height="100%"
          rx={4}
          className={`stroke-page stroke-2 ${fill}`}
        />
      ))}
    </svg>
  );
}
