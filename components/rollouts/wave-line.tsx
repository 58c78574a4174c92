import { Elapsed, PagesIn, useTimeIn } from "@/components/fleet/elapsed";
import { ClusterCell } from "@/components/fleet/place";
import { useIsCurrent } from "@/components/live/live-provider";
import { findingPath } from "@/components/paths";
import { Icon } from "@/components/ui/icon";
import { Link } from "@/components/ui/link";
import { Status, type StatusTone } from "@/components/ui/status";
import type { LinkProps } from "@/components/ui/use-url-state";
import { formatDuration } from "@/lib/api/duration";
import type { Estimate } from "@/lib/api/rollouts";
import type { WaveState } from "@/lib/api/vocabulary";
import { count } from "@/lib/api/words";
import { MachineTiles } from "./machine-tiles";
import type { WaveRow } from "./rollouts-url";
import { WaveDetails } from "./wave-details";

export const WAVE_LOOKS: Record<WaveState, { tone: StatusTone; word: string }> = {
  stalled: { tone: "warning", word: "Stalled" },
  failing: { tone: "pending", word: "Failing" },
  moving: { tone: "moving", word: "Moving" },
  "would-stall": { tone: "critical", word: "Would stall" },
  "not-checked": { tone: "unknown", word: "Not checked" },
  ready: { tone: "ready", word: "Ready" },
  done: { tone: "fine", word: "Done" },
};

interface Props {
  row: WaveRow;
  isOpen: boolean;
  toggle: LinkProps;
  /** Set if the cluster rolls out something other than the chosen version. */
  isOther?: boolean;
}

const BUTTON = "control z-1 content-center font-medium whitespace-nowrap hover:bg-raised";

export function WaveLine({ row, isOpen, toggle, isOther }: Props) {
  const { state, version, workerVersion, reason, finding, tiles, checks = [], isUnknown } = row;
  const { tone, word } = WAVE_LOOKS[state];
  const [controlPlane, workers] = tiles;
  return (
    <li>
      <div
        className={`relative grid grid-cols-[7rem_minmax(0,1fr)_auto] items-center gap-x-4 gap-y-1 px-4 py-2 hover:bg-page lg:grid-cols-[7rem_10rem_7.5rem_minmax(0,13rem)_minmax(16rem,1fr)] ${isUnknown ? "hatched" : ""}`}
      >
        <Status tone={tone}>{word}</Status>
        <div className="min-w-0 [&_a]:z-1">
          <ClusterCell id={row} />
        </div>
        <div className="max-lg:max-w-28 max-lg:text-right">
          <p title={version} className="truncate">
            {version}
          </p>
          {workerVersion && (
            <p title={`The oldest worker runs ${workerVersion}`} className="truncate text-xs text-muted">
              workers {workerVersion}
            </p>
          )}
        </div>
        <div className="z-1 flex w-fit items-start gap-2.5 max-lg:col-span-3">
          {controlPlane.machineCount > 0 && (
            <MachineTiles {...controlPlane} label="Control plane" isStale={isUnknown} className="shrink-0" />
          )}
          {(workers.machineCount > 0 || controlPlane.machineCount === 0) && (
            <MachineTiles {...workers} label="Workers" isStale={isUnknown} />
          )}
        </div>
        <div className="flex items-center gap-3 max-lg:col-span-3">
          <div className="min-w-0 grow">
            {/* The link stretches over the whole line. */}
            <a
              {...toggle}
              aria-expanded={isOpen}
              title={reason}
              className="block wrap-anywhere after:absolute after:inset-0 max-lg:line-clamp-3 lg:truncate"
            >
              {reason}
            </a>
            <p className="text-xs text-muted lg:truncate">
              <Timing row={row} isOther={isOther} />
            </p>
          </div>
          {finding && !row.dueAt && (
            <Link href={findingPath(row, finding)} className={BUTTON}>
              Open finding
            </Link>
          )}
          {!finding && checks.length > 0 && (
            <a {...toggle} className={`${BUTTON} max-sm:hidden`}>
              {isOpen ? "Hide" : "See"} checks
            </a>
          )}
          <Icon name={isOpen ? "up" : "down"} />
        </div>
      </div>
      {isOpen && <WaveDetails row={row} />}
    </li>
  );
}

/** The second line of a row. */
function Timing({ row, isOther }: Pick<Props, "row" | "isOther">) {
  const { managementCluster, state, since, dueAt, finding, checks, estimate, whyNoEstimate, isUnknown } = row;
  const elapsed = <Elapsed since={since} managementCluster={managementCluster} />;
  if (dueAt)
    return (
      <>
        For {elapsed}. <PagesIn dueAt={dueAt} managementCluster={managementCluster} />
      </>
    );
  if (checks) return describeWait(row);
  if (state === "done") return finding ? "It has the version, and this finding" : describeDuration(row);
  if (estimate) return <Expected estimate={estimate} managementCluster={managementCluster} />;
  if (isUnknown) return since ? <>Unknown for {elapsed}</> : "Unknown";
  if (state === "stalled")
    return finding && since ? <>No progress for {elapsed}</> : "Nothing moves until someone acts";
  if (whyNoEstimate) return `No estimate: ${whyNoEstimate}`;
  if (since) return <>Last step {elapsed} ago</>;
  return state === "moving" && !isOther ? "No estimate" : null;
}

function describeWait({ nodes, nodesDone, checks = [] }: WaveRow): string {
  const warnings = checks.filter(({ result }) => result === "warning").length;
  const progress = nodesDone > 0 ? `${nodesDone} of ${count(nodes, "Node")} done, the rest not started` : "Not started";
  return warnings > 0 ? `${progress} · ${count(warnings, "warning")}` : progress;
}

const describeDuration = ({ startedAt, endedAt }: WaveRow): string | undefined =>
  startedAt && endedAt && `Took ${formatDuration(Date.parse(endedAt) - Date.parse(startedAt))}`;

/** An upgrade that has stopped sends no new view, so the page withdraws the estimate by its own clock. */
function Expected({ estimate, managementCluster }: { estimate: Estimate; managementCluster: string }) {
  const { earliestAt, latestAt, expectedAt, overdueAt, basis } = estimate;
  const left = useTimeIn(managementCluster, (now) => {
    if (now > Date.parse(overdueAt)) return "";
    const [low, high] = [earliestAt, latestAt].map((end) => formatDuration(Date.parse(end) - now));
    return now >= Date.parse(earliestAt)
      ? now >= Date.parse(latestAt)
        ? "Should end now"
        : `Ends within ${high}`
      : `Ends in ${low === high ? `about ${low}` : `${low} to ${high}`}`;
  });
  if (!useIsCurrent()) return "No estimate: this page is out of date";
  if (!left) return "No estimate: this step is taking longer than was measured";
  return (
    <time
      dateTime={expectedAt}
      title={`Near ${expectedAt.slice(11, 16)} UTC. ${basis}`}
      className="relative z-1 underline decoration-dotted underline-offset-2"
    >
      {left}
    </time>
  );
}
