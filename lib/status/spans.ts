import type { Availability } from "@/lib/api/status";
import { worstOf } from "./availability";

/** A time for which a component was seen in one state. Time in no span was not observed. */
export interface Span {
  component: string;
  state: Availability;
  from: number;
  to: number;
}

/**
 * A span as it is stored. `partly-seen`: some clusters were unknown, and all others available. `removed` has no length:
 * it is the moment at which a cluster in trouble was deleted, or left the component.
 */
export interface HistoryEntry extends Omit<Span, "state"> {
  state: Availability | "partly-seen" | "removed";
}

/** Time that was seen in part counts as `partlySeen`. */
export const spansOf = (entries: readonly HistoryEntry[], partlySeen: Availability): Span[] =>
  flatten(
    entries.flatMap(({ state, ...times }) =>
      state === "removed" ? [] : { ...times, state: state === "partly-seen" ? partlySeen : state },
    ),
  );

/** One component's known states in order, without overlaps. Where two processes saw the same time, the worse counts. */
function flatten(spans: readonly Span[]): Span[] {
  const edges = spans
    .filter(({ state, from, to }) => state !== "unknown" && to > from)
    .flatMap((span) => [span.from, span.to].map((at) => ({ at, span })))
    .sort((a, b) => a.at - b.at);
  const open = new Set<Span>();
  const flat: Span[] = [];
  for (const [index, { at, span }] of edges.entries()) {
    if (!open.delete(span)) open.add(span);
    const to = edges[index + 1]?.at ?? at;
    if (open.size === 0 || to === at) continue;
    const state = worstOf([...open].map((one) => one.state));
    const last = flat.at(-1);
    if (last?.state === state && last.to === at) last.to = to;
    else flat.push({ component: span.component, state, from: at, to });
  }
  return flat;
}

export const lengthOf = (spans: readonly Span[]): number => spans.reduce((sum, { from, to }) => sum + to - from, 0);

export const clip = (spans: readonly Span[], from: number, to: number): Span[] =>
  spans
    .filter((span) => span.to > from && span.from < to)
    .map((span) => ({ ...span, from: Math.max(span.from, from), to: Math.min(span.to, to) }));
