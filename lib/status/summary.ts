import type {
  Availability,
  StatusComponent,
  StatusDay,
  StatusIncident,
  StatusMaintenance,
  StatusSummary,
} from "@/lib/api/status";
import { compareText } from "@/lib/api/words";
import { days, timestamp } from "@/lib/kube/time";
import { worstOf, type ComponentState } from "./availability";
import { statusIncidentsOf } from "./status-incidents";
import { clip, lengthOf, spansOf, type HistoryEntry, type Span } from "./spans";

export const HISTORY_DAYS = 90;
const MOST_INCIDENTS = 20;

const VERDICTS: Record<Availability, string> = {
  outage: "Some clusters cannot be used",
  degraded: "Some clusters are degraded",
  unknown: "The status of some clusters is unknown",
  maintenance: "Clusters are available, and some are under maintenance",
  operational: "All clusters are operational",
};

const share = (part: number, whole: number): number => Math.floor((part / whole) * 10_000) / 10_000;

interface Seen {
  spans: Span[];
  /** The spans without the time in which only some of the component's clusters were known. */
  inFull: Span[];
}

function dayOf({ spans, inFull }: Seen, start: number, now: number): StatusDay {
  const end = Math.min(start + days(1), now);
  const state = worstOf(clip(spans, start, end).map((span) => span.state));
  return {
    date: timestamp(start).slice(0, 10),
    state: state === "unknown" ? "no-data" : state,
    observed: share(lengthOf(clip(inFull, start, end)), end - start || 1),
  };
}

function componentOf({ name, state, clusters }: ComponentState, own: Seen, now: number): StatusComponent {
  const first = now - (now % days(1)) - days(HISTORY_DAYS - 1);
  const seen = clip(own.spans, first, now);
  const observed = lengthOf(seen);
  return {
    name,
    state,
    clusters,
    uptime:
      observed > 0 ? share(observed - lengthOf(seen.filter(({ state }) => state === "outage")), observed) : undefined,
    history: Array.from({ length: HISTORY_DAYS }, (_, day) => dayOf(own, first + days(day), now)),
  };
}

const newestFirst = (a: StatusIncident, b: StatusIncident): number =>
  compareText(b.startedAt, a.startedAt) || compareText(a.id, b.id);

/** An incident that goes on is never dropped for a newer one that has ended. */
function mostRecent(incidents: StatusIncident[]): StatusIncident[] {
  const hasEnded = ({ endedAt }: StatusIncident) => Number(endedAt !== undefined);
  return incidents
    .sort((a, b) => hasEnded(a) - hasEnded(b) || newestFirst(a, b))
    .slice(0, MOST_INCIDENTS)
    .sort(newestFirst);
}

export function summarizeStatus(
  title: string,
  components: readonly ComponentState[],
  history: readonly HistoryEntry[],
  now: number,
  maintenance: StatusMaintenance[] = [],
): StatusSummary {
  const histories = components.map((component) => {
    const entries = history.filter((entry) => entry.component === component.name);
    return {
      component,
      own: { spans: spansOf(entries, "operational"), inFull: spansOf(entries, "unknown") },
      removals: entries.filter((entry) => entry.state === "removed").map(({ from }) => from),
    };
  });
  const state = worstOf(components.map((component) => component.state));
  const incidents = histories.flatMap(({ component, own, removals }) =>
    statusIncidentsOf(component, own.spans, removals, now),
  );
  return {
    title,
    updatedAt: timestamp(now),
    state,
    verdict: VERDICTS[state],
    components: histories.map(({ component, own }) => componentOf(component, own, now)),
    incidents: mostRecent(incidents),
    ...(maintenance.length > 0 && { maintenance }),
  };
}
