import type { TimelineEntry, TimelineQuery, TimelineResult } from "@/lib/api/changes";
import { refusal } from "@/lib/api/problem";
import { TIMELINE_TYPES } from "@/lib/api/vocabulary";
import { compareText, listNames } from "@/lib/api/words";
import { groupById } from "@/lib/kube/group-by";
import type { Observation } from "./observation";

const newestFirst = (a: Observation, b: Observation): number =>
  b.at - a.at || TIMELINE_TYPES.indexOf(a.type) - TIMELINE_TYPES.indexOf(b.type) || compareText(a.id, b.id);

/** Keeps the latest of the observations that share an id, because it is the most complete. */
const distinct = (observations: readonly Observation[]): Observation[] => [
  ...new Map(observations.toSorted((a, b) => a.at - b.at).map((seen) => [seen.id, seen])).values(),
];

/** Drops a v1beta1 condition that says what it said before, only with a later time. */
function withoutRepeats(observations: Observation[]): Observation[] {
  const states = new Map<string, string>();
  return observations
    .toSorted((a, b) => a.at - b.at)
    .filter(({ series }) => {
      if (!series) return true;
      const isRepeat = states.get(series.name) === series.state;
      states.set(series.name, series.state);
      return !isRepeat;
    });
}

/** A controller sets several conditions of an object in one write, which reads best as one line. */
function joinConditions(observations: Observation[]): Observation[] {
  const keyOf = ({ id, type, object, at, tone }: Observation) =>
    type === "condition" ? `${object} ${at} ${tone}` : id;
  const inOrder = observations.toSorted((a, b) => compareText(a.summary, b.summary));
  return [...groupById(inOrder, keyOf).values()].map((group) => ({
    ...group[0],
    summary: listNames(group.map(({ summary }) => summary)),
    detail: group.find(({ detail }) => detail)?.detail,
  }));
}

const toEntry = ({ series, routine, change, at, ...rest }: Observation): TimelineEntry => ({
  ...rest,
  at: new Date(at).toISOString(),
});

/** The last entry of a page. The next page starts after it. */
type Position = Pick<Observation, "at" | "type" | "id">;

export function parseCursor(cursor: string): Position {
  const [, at, named, id] = /^(-?\d{1,14})_([a-z]+)_([\w-]+)$/.exec(cursor) ?? [];
  const type = TIMELINE_TYPES.find((known) => known === named);
  if (!at || !type || !id) throw refusal(400, "Invalid query", "cursor: use the nextCursor of the page before");
  return { at: Number(at), type, id };
}

interface Window extends Pick<TimelineQuery, "type" | "routine" | "limit"> {
  after?: Position;
  /** The records were read only back to this time, so the page must end there. */
  completeFrom?: number;
}

/** Merges what was recorded with what the objects still show. */
export function timelineOf(observations: readonly Observation[], window: Window): TimelineResult {
  const { type, routine, limit, after, completeFrom } = window;
  const wanted = routine === "hide" ? observations.filter((seen) => !seen.routine) : observations;
  const rest = joinConditions(withoutRepeats(distinct(wanted)))
    .filter((seen) => (type ?? seen.type) === seen.type && (!after || newestFirst({ ...seen, ...after }, seen) < 0))
    .sort(newestFirst);
  const shown = rest.filter(({ at }) => at >= (completeFrom ?? -Infinity)).slice(0, limit);
  const last = shown.at(-1);
  const hasMore = completeFrom !== undefined || shown.length < rest.length;
  return {
    entries: shown.map(toEntry),
    nextCursor: last && hasMore ? `${last.at}_${last.type}_${last.id}` : undefined,
  };
}
