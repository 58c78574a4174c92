import type { InMemoryResult } from "./child/in-memory";
import { atMost, inChild, ratio, type Row } from "./measure";

export async function measureInMemory(clusters: number): Promise<Row[]> {
  const small = await inChild<InMemoryResult>("in-memory", clusters);
  const large = await inChild<InMemoryResult>("in-memory", clusters * 10);
  const sizes = `${clusters * 10} against ${clusters} clusters`;
  return [
    atMost(`CPU per event, ${clusters} clusters`, small.perEvent * 1000, "µs", 1000),
    ratio(`CPU per event, ${sizes}`, [large.perEvent, small.perEvent], "ms", 1.5),
    ratio("The same, with every cluster unknown", [large.perEventInOutage, small.perEventInOutage], "ms", 1.5),
    atMost(`Peak RSS, ${clusters * 10} clusters`, large.megabytes, "MB", 1500),
    atMost("Longest event-loop stall once synced", large.longestStall, "ms", 250),
    atMost("Longest stall during a search for a word that most names hold", large.searchStall, "ms", 50),
  ];
}

export async function measureStorm(clusters: number): Promise<Row[]> {
  const seconds = await inChild<number>("storm", clusters);
  return [atMost("Slowest of 5 new faults to reach the alerts, at 1,000 changes a second", seconds, "s", 15)];
}
