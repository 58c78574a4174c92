import { formatDuration } from "@/lib/api/duration";
import type { Availability, StatusComponent, StatusDay, StatusIncident, StatusSummary } from "@/lib/api/status";
import { compareText } from "@/lib/api/words";
import { days, minutes, timestamp } from "@/lib/kube/time";
import { worstOf, type ComponentState } from "./availability";
import { clip, flatten, lengthOf, type Span } from "./spans";

export const HISTORY_DAYS = 90;
const MOST_INCIDENTS = 20;
/** A shorter gap, such as a restart of Refloat, does not split an incident in two. */
const SAME_INCIDENT = minutes(5);

const VERDICTS: Record<Availability, string> = {
  outage: "Some clusters cannot be used",
  degraded: "Some clusters are degraded",
  unknown: "The status of some clusters is unknown",
  maintenance: "Clusters are available, and some are under maintenance",
  operational: "All clusters are operational",
};

const share = (part: number, whole: number): number => Math.floor((part / whole) * 10_000) / 10_000;

function dayOf(spans: readonly Span[], start: number, now: number): StatusDay {
  const end = Math.min(start + days(1), now);
  const seen = clip(spans, start, end);
  const state = worstOf(seen.map((span) => span.state));
  return {
    date: timestamp(start).slice(0, 10),
    state: state === "unknown" ? "no-data" : state,
    observed: share(lengthOf(seen), end - start || 1),
  };
}

function componentOf(current: ComponentState, spans: readonly Span[], now: number): StatusComponent {
  const first = now - (now % days(1)) - days(HISTORY_DAYS - 1);
  const seen = clip(spans, first, now);
  const observed = lengthOf(seen);
  return {
    ...current,
    uptime:
      observed > 0 ? share(observed - lengthOf(seen.filter(({ state }) => state === "outage")), observed) : undefined,
    history: Array.from({ length: HISTORY_DAYS }, (_, day) => dayOf(seen, first + days(day), now)),
  };
}

const isTrouble = (state: Availability): state is "outage" | "degraded" => state === "outage" || state === "degraded";

function incidentsOf({ name, state: present }: ComponentState, spans: readonly Span[], now: number): StatusIncident[] {
  const runs: { from: number; to: number; state: "outage" | "degraded" }[] = [];
  for (const { from, to, state } of spans) {
    const last = runs.at(-1);
    if (!isTrouble(state)) continue;
    if (last && from - last.to < SAME_INCIDENT)
      Object.assign(last, { to, state: state === "outage" ? state : last.state });
    else runs.push({ from, to, state });
  }
  return runs.map(({ from, to, state }) => {
    const goesOn = isTrouble(present) && now - to < SAME_INCIDENT;
    const resolved = !goesOn && spans.some((span) => span.from >= to && span.from - to < SAME_INCIDENT);
    const what = (outage: string, degraded: string) => `${name} ${state === "outage" ? outage : degraded}`;
    const past = `${what("had an outage", "was degraded")} for ${resolved ? "" : "at least "}${formatDuration(to - from)}.`;
    return {
      id: `${encodeURIComponent(name)}:${timestamp(from)}`,
      component: name,
      state,
      resolved,
      startedAt: timestamp(from),
      endedAt: goesOn ? undefined : timestamp(to),
      text: goesOn
        ? `${what("has an outage", "is degraded")}.`
        : `${past} ${resolved ? "It has recovered." : "Its end was not observed."}`,
    };
  });
}

export function summarizeStatus(
  title: string,
  components: readonly ComponentState[],
  spans: readonly Span[],
  now: number,
): StatusSummary {
  const histories = components.map((component) => ({
    component,
    own: flatten(spans.filter((span) => span.component === component.name)),
  }));
  const state = worstOf(components.map((component) => component.state));
  const incidents = histories.flatMap(({ component, own }) => incidentsOf(component, own, now));
  return {
    title,
    updatedAt: timestamp(now),
    state,
    verdict: VERDICTS[state],
    components: histories.map(({ component, own }) => componentOf(component, own, now)),
    incidents: incidents
      .sort((a, b) => compareText(b.endedAt ?? "~", a.endedAt ?? "~") || compareText(b.startedAt, a.startedAt))
      .slice(0, MOST_INCIDENTS),
  };
}
