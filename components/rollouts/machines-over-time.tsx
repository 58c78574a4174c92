import { useTimeIn } from "@/components/fleet/elapsed";
import type { Upgrade } from "@/lib/api/rollouts";
import { count } from "@/lib/api/words";

type Shown = Pick<
  Upgrade,
  "managementCluster" | "startedAt" | "endedAt" | "progress" | "done" | "desired" | "estimate"
>;

const [WIDTH, HEIGHT] = [176, 24];
const REDRAW_MS = 5000;

/** Time runs from the start to the end, or to the latest expected end. The height is the share of Machines done. */
export function MachinesOverTime({ upgrade }: { upgrade: Shown }) {
  const { managementCluster, startedAt, endedAt, progress, done, desired, estimate } = upgrade;
  const until = Number(
    useTimeIn(managementCluster, (now) =>
      String(endedAt ? Date.parse(endedAt) : Math.ceil(now / REDRAW_MS) * REDRAW_MS),
    ),
  );
  if (desired === 0) return <p className="text-xs text-muted max-lg:col-span-2">No Machines to show</p>;

  const from = startedAt ? Date.parse(startedAt) : until;
  const span = Math.max(1, Math.max(until, estimate ? Date.parse(estimate.latestAt) : 0) - from);
  const x = (time: number) => Math.round(Math.min(1, Math.max(0, (time - from) / span)) * WIDTH);
  const y = (machines: number) => Math.round(HEIGHT * (1 - machines / desired));
  const steps = progress.map((point) => `H${x(Date.parse(point.at))}V${y(point.done)}`).join("");
  return (
    <div className="max-lg:col-span-2">
      <svg aria-hidden viewBox={`0 0 ${WIDTH} ${HEIGHT}`} className="h-6 w-44 rounded-xs bg-raised">
        <path d={`M0 ${HEIGHT}${steps}H${x(until)}V${HEIGHT}Z`} className="fill-accent" />
        {estimate && (
          <path
            d={`M${x(until)} ${y(done)}L${x(Date.parse(estimate.earliestAt))} 0H${x(Date.parse(estimate.latestAt))}Z`}
            className="fill-moving/35"
          />
        )}
      </svg>
      <p className="text-xs text-muted">
        {done} of {count(desired, "Machine")}
      </p>
    </div>
  );
}
