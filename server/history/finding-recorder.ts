import type { Finding } from "@/lib/api/findings";
import { isFolded, isInSight } from "@/lib/diagnosis/absence";
import type { Diagnosis } from "@/lib/diagnosis/diagnosis";
import { episodeKey, episodesOf, type Ending, type Episode } from "@/lib/history/episode";
import { inBatches } from "@/server/store/batches";
import type { PlacedEpisode } from "@/server/store/episodes";
import { placeOf, timeOn, type HistoryContext } from "./context";

/** A finding about a move also belongs on the timeline of the twin, in the management cluster that it cites. */
function withTwins(diagnosis: Diagnosis, finding: Finding, episodes: Episode[]): Episode[] {
  const cited = new Set(finding.evidence.flatMap(({ managementCluster }) => managementCluster ?? []));
  cited.delete(finding.managementCluster);
  const twins = [...cited].flatMap((managementCluster) => episodes.map((own) => ({ ...own, managementCluster })));
  const isHeld = (twin: Episode) =>
    diagnosis.cluster(twin)?.verdict?.heldBy.some(({ findingId }) => findingId === finding.id);
  return [...episodes, ...twins.filter(isHeld)];
}

/** Opens and closes episodes as findings come and go. */
export class FindingRecorder {
  private open = new Map<string, PlacedEpisode>();
  /** Open episodes whose finding was not in plain sight at the last look. */
  private unwatched = new Set<string>();
  /** Management clusters that had been diagnosed by the last look. */
  private readonly watched = new Set<string>();
  private recorded?: readonly Finding[];

  constructor(private readonly context: HistoryContext) {}

  /** Repeated, to take over what another replica opened and did not live to close. */
  async load(openedBefore = Infinity): Promise<void> {
    const { fleet, store } = this.context;
    const all = await store.episodes.stillOpen();
    const ours = all.filter(({ managementCluster, inMemory }) => fleet.isInMemory(managementCluster) === inMemory);
    const known = this.open;
    const kept = ours.filter((episode) => episode.openedAt < openedBefore || known.has(episodeKey(episode)));
    this.open = new Map(kept.map((episode) => [episodeKey(episode), episode]));
    this.unwatched = new Set([...this.open.keys()].filter((key) => this.unwatched.has(key) || !known.has(key)));
    this.recorded = undefined;
  }

  /** Call it only while the diagnosis is settled: half a diagnosis lacks findings that are still there. */
  async record(now: number): Promise<void> {
    const { fleet, store } = this.context;
    const { diagnosis } = fleet;
    const findings = diagnosis.findings();
    const judged = fleet.sources.filter(({ name }) => diagnosis.hasJudged(name));

    if (findings !== this.recorded || this.unwatched.size > 0) {
      const { openings, closings } = this.compare(findings, now);
      await inBatches(openings, async (batch) => {
        await store.episodes.open(batch);
        for (const episode of batch) this.open.set(episodeKey(episode), episode);
      });
      await inBatches(closings, async (batch) => {
        await store.episodes.close(batch);
        for (const { episode } of batch)
          for (const keys of [this.open, this.unwatched]) keys.delete(episodeKey(episode));
      });
      this.recorded = findings;
    }
    for (const { name } of judged) this.watched.add(name);
  }

  private compare(findings: readonly Finding[], now: number) {
    const { fleet } = this.context;
    const { diagnosis } = fleet;
    const present = new Set<string>();
    const openings: PlacedEpisode[] = [];
    for (const finding of findings) {
      const { managementCluster, since, stale } = finding;
      // What was there before Refloat looked is dated by its own evidence.
      const openedAt = this.watched.has(managementCluster) ? timeOn(fleet, managementCluster, now) : Date.parse(since);
      for (const episode of withTwins(diagnosis, finding, episodesOf(finding, openedAt))) {
        const key = episodeKey(episode);
        present.add(key);
        if (stale) this.unwatched.add(key);
        else this.unwatched.delete(key);
        if (!this.open.has(key)) openings.push({ ...episode, ...placeOf(fleet, episode) });
      }
    }

    const closings: { episode: PlacedEpisode; at: number; ending: Ending }[] = [];
    for (const [key, episode] of this.open) {
      if (present.has(key)) continue;
      if (!isInSight(diagnosis, episode)) {
        this.unwatched.add(key);
        continue;
      }
      const ending = isFolded(diagnosis, episode, episode.finding.id)
        ? "folded"
        : this.unwatched.has(key)
          ? "unwatched"
          : "cleared";
      closings.push({ episode, at: timeOn(fleet, episode.managementCluster, now), ending });
    }
    return { openings, closings };
  }
}
