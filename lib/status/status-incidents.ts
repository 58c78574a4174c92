// A component's history as incidents: runs of trouble, each told phase by phase.
import { formatDuration } from "@/lib/api/duration";
import { isTrouble, type StatusIncident, type Trouble } from "@/lib/api/status";
import { seconds, timestamp } from "@/lib/kube/time";
import { SAME_INCIDENT, type ComponentState } from "./availability";
import { lengthOf, type Span } from "./spans";

/** Replicas look at different moments, so one may note a removal just before another's last sight of the trouble. */
const REPLICA_LAG = seconds(30);
/** Keeps the page small when a component flaps for days. The text still counts every phase. */
const MOST_PHASES = 20;

interface Run {
  from: number;
  to: number;
  /** From its first trouble to its last, without gaps: time that was not observed is `unknown`. */
  phases: Span[];
  /** What was seen next, if that was soon enough to be its end. */
  next?: Span;
}

function runsIn(spans: readonly Span[]): Run[] {
  const runs: Run[] = [];
  let calm: Span[] = [];
  for (const span of spans) {
    const last = runs.at(-1);
    const run = last && span.from - last.to < SAME_INCIDENT ? last : undefined;
    if (!isTrouble(span.state)) {
      if (run) run.next ??= span;
      calm.push(span);
      continue;
    }
    if (run) for (const phase of [...calm, span]) extend(run, phase);
    else runs.push({ from: span.from, to: span.to, phases: [span] });
    calm = [];
  }
  return runs;
}

function extend(run: Run, phase: Span): void {
  if (phase.from > run.to) run.phases.push({ ...phase, state: "unknown", from: run.to, to: phase.from });
  run.phases.push(phase);
  run.to = phase.to;
  run.next = undefined;
}

/** "was degraded for 2 min", "had 3 outages for 40 s in all". */
function describeTotal(phases: readonly Span[], state: Trouble, isLowerBound: boolean): string {
  const own = phases.filter((phase) => phase.state === state);
  // Trouble that is the same on both sides of a gap in the observations is not known to have ended in between.
  const times = phases
    .filter((phase) => phase.state !== "unknown")
    .filter((phase, index, known) => phase.state === state && known[index - 1]?.state !== state).length;
  const length = `for ${isLowerBound ? "at least " : ""}${formatDuration(lengthOf(own))}`;
  if (times === 1) return `${state === "outage" ? "had an outage" : "was degraded"} ${length}`;
  return state === "outage" ? `had ${times} outages, ${length} in all` : `was degraded ${length} in all`;
}

function describeTotals(phases: readonly Span[], states: readonly Trouble[], isEndSeen: boolean): string {
  const mayHaveLasted = (state: Trouble) =>
    phases.some(
      (phase, index) =>
        phase.state === state &&
        (phases[index - 1]?.state === "unknown" ||
          phases[index + 1]?.state === "unknown" ||
          (index === phases.length - 1 && !isEndSeen)),
    );
  return states.map((state) => describeTotal(phases, state, mayHaveLasted(state))).join(", and ");
}

const troublesIn = ({ phases }: Run): Trouble[] => [...new Set(phases.map(({ state }) => state).filter(isTrouble))];

/** The text holds no duration that still grows, so that a feed reader is told only of real changes. */
function describeOngoing(name: string, run: Run, isInSight: boolean): string {
  const present = run.phases.at(-1)?.state;
  const earlier = troublesIn(run).filter((state) => state !== present);
  const [is, was] = present === "outage" ? ["has an outage", "had an outage"] : ["is degraded", "was degraded"];
  const now = isInSight ? `${name} ${is}.` : `${name} ${was} when last observed.`;
  return earlier.length > 0 ? `${now} Earlier it ${describeTotals(run.phases, earlier, true)}.` : now;
}

function describeEnd({ to, next }: Run, wasRemoved: boolean): string {
  if (wasRemoved) return "An affected cluster was removed.";
  if (!next) return "Its end was not observed.";
  return next.from === to ? "It has recovered." : "It was over when next observed.";
}

/** `spans` are the component's own, flattened. `removals` are the times at which it lost a cluster in trouble. */
export function statusIncidentsOf(
  { name, state: present }: ComponentState,
  spans: readonly Span[],
  removals: readonly number[],
  now: number,
): StatusIncident[] {
  return runsIn(spans).map((run) => {
    const { from, to, phases, next } = run;
    const lastChange = phases.at(-1)?.from ?? from;
    const removedAt = removals.find((at) => at > lastChange && at >= to - REPLICA_LAG && at - to < SAME_INCIDENT);
    const end = removedAt ?? next?.from;
    const isInSight = isTrouble(present);
    // Losing sight of the trouble, as at a restart, does not end it.
    const goesOn = now - to < SAME_INCIDENT && (isInSight || end === undefined);
    const told: Span[] =
      goesOn && !isInSight ? [...phases, { component: name, state: "unknown", from: to, to }] : phases;
    const isEndSeen = next?.from === to || (removedAt !== undefined && removedAt <= to);
    const troubles = troublesIn(run);
    return {
      id: `${encodeURIComponent(name)}:${timestamp(from)}`,
      component: name,
      state: troubles.includes("outage") ? "outage" : "degraded",
      resolved: !goesOn && next !== undefined && removedAt === undefined,
      startedAt: timestamp(from),
      endedAt: goesOn ? undefined : timestamp(to),
      updatedAt: timestamp(goesOn ? (told.at(-1)?.from ?? from) : Math.max(to, end ?? to + SAME_INCIDENT)),
      text: goesOn
        ? describeOngoing(name, run, isInSight)
        : `${name} ${describeTotals(phases, troubles, isEndSeen)}. ${describeEnd(run, removedAt !== undefined)}`,
      phases: told.slice(-MOST_PHASES).map((phase) => ({
        state: phase.state,
        startedAt: timestamp(phase.from),
        endedAt: goesOn && phase === told.at(-1) ? undefined : timestamp(phase.to),
      })),
    };
  });
}
