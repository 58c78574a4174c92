import type { Finding } from "@/lib/api/findings";
import type { Ending } from "@/lib/api/vocabulary";
import { isFolded, isReadable } from "@/lib/diagnosis/absence";
import type { Diagnosis } from "@/lib/diagnosis/diagnosis";
import { episodeKey, episodesOf, type Episode } from "@/lib/history/episode";
import { leavesStuck, openingOf } from "@/lib/history/incidents/incident";
import { latestWording, revise, wordingOf, type Revision, type Wording } from "@/lib/history/revisions";
import { groupById } from "@/lib/kube/group-by";
import { timestamp } from "@/lib/kube/time";
import { MOST_LAG } from "@/server/features/history/context";
import { changesBeforeFinding } from "@/server/features/history/read-changes";
import { rowIdOf, type StoredEpisode } from "@/server/features/history/tables/episode-rows";
import { Episodes, type Closing, type Opening } from "@/server/features/history/tables/episodes";
import { IncidentTable } from "@/server/features/history/tables/incidents";
import type { Context } from "@/server/features/operation";
import { inBatches } from "@/server/store/table";
import type { ChangeRecorder } from "./change-recorder";

interface StillOpen {
  episode: StoredEpisode;
  seen: Revision;
  isStuck: boolean;
}

type Sighting = Omit<Opening, "incident"> & { finding: Finding };

/** A finding about a move also belongs on the timeline of the twin, in the management cluster that it cites. */
function withTwins(diagnosis: Diagnosis, finding: Finding, episodes: Episode[]): Episode[] {
  const cited = new Set(finding.evidence.flatMap(({ managementCluster }) => managementCluster ?? []));
  cited.delete(finding.managementCluster);
  const twins = [...cited].flatMap((managementCluster) => episodes.map((own) => ({ ...own, managementCluster })));
  const isHeld = (twin: Episode) =>
    diagnosis.cluster(twin)?.evaluation?.outerFindings.some(({ findingId }) => findingId === finding.id);
  return [...episodes, ...twins.filter(isHeld)];
}

/** Opens, revises and closes episodes as findings come, change and go. */
export class FindingRecorder {
  private readonly startedAt = Date.now();
  /** Open as far as this replica has seen. One that is ahead of it may have closed them already. */
  private open = new Map<string, StoredEpisode>();
  /** By id, when this replica saw each of the latest episodes end. */
  private readonly ended = new Map<string, number>();
  /** Open episodes whose finding was stale or unreadable at the last check. */
  private unwatched = new Set<string>();
  /** The wording of each open episode's finding when it could last be read. */
  private readonly lastSeen = new Map<string, Wording>();
  /** Management clusters that had been diagnosed by the last look. */
  private readonly watched = new Set<string>();
  /** The open incidents that are stored as stuck. */
  private stuck = new Set<string>();
  private recorded?: readonly Finding[];

  constructor(
    private readonly context: Context,
    private readonly changes: ChangeRecorder,
  ) {}

  /** Repeated, to take over what another replica opened and did not live to close. */
  async load(openedBefore = Infinity): Promise<void> {
    const ours = await this.context.store.table(Episodes).stillOpen();
    const known = this.open;
    const kept = ours.filter(
      (episode) => episode.openedAt < openedBefore || known.get(episodeKey(episode))?.id === episode.id,
    );
    this.open = new Map(kept.map((episode) => [episodeKey(episode), episode]));
    for (const [id, at] of this.ended) if (at < Date.now() - 2 * MOST_LAG) this.ended.delete(id);
    this.unwatched = new Set([...this.open.keys()].filter((key) => this.unwatched.has(key) || !known.has(key)));
    for (const key of this.lastSeen.keys()) if (!this.open.has(key)) this.lastSeen.delete(key);
    this.recorded = undefined;
  }

  /** Call it only between two rounds of the diagnosis, because one in progress lacks findings that still exist. */
  async record(now: number): Promise<void> {
    const { fleet, store } = this.context;
    const { diagnosis } = fleet;
    const findings = diagnosis.findings();
    const diagnosed = fleet.sources.filter(({ name }) => diagnosis.hasDiagnosed(name));

    if (findings !== this.recorded || this.unwatched.size > 0) {
      const { sightings, revisions, closings } = this.compare(findings, now);
      // Stored only now, so that none is missed that came before one of these findings.
      await this.changes.flush();
      // A finding's clusters open in one call, so that they can share a row.
      await inBatches([...groupById(sightings, ({ finding }) => finding.id).values()], async (batch) => {
        const openings = await this.withIncidents(batch);
        for (const episode of await store.table(Episodes).open(openings, this.ended))
          this.open.set(episodeKey(episode), episode);
      });
      // Closings come before revisions, or a cluster that leaves a shared row would take the revision of those that stay.
      await store.table(Episodes).close(closings);
      for (const { episode } of closings) {
        this.ended.set(episode.id, now);
        for (const keys of [this.open, this.unwatched, this.lastSeen]) keys.delete(episodeKey(episode));
      }
      for (const ofRow of groupById(revisions, ({ episode }) => rowIdOf(episode.id)).values()) await this.revise(ofRow);
      await this.markStuck(revisions, now);
      this.recorded = findings;
    }
    for (const { name } of diagnosed) this.watched.add(name);
  }

  /** A finding may begin as a warning of what lies ahead, such as certificates that will expire, and then come true. */
  private async markStuck(revisions: readonly StillOpen[], now: number): Promise<void> {
    const stuck = new Set(revisions.flatMap(({ episode, isStuck }) => (isStuck ? episode.incidentId : [])));
    const added = [...stuck].filter((id) => !this.stuck.has(id));
    await inBatches(added, (batch) => this.context.store.table(IncidentTable).markStuck(batch, now));
    this.stuck = stuck;
  }

  private async withIncidents(byFinding: readonly [Sighting, ...Sighting[]][]): Promise<Opening[]> {
    const openings: Opening[] = [];
    for (const group of byFinding) {
      const [{ finding, episode }] = group;
      const incident = openingOf(
        finding,
        await changesBeforeFinding(this.context, finding, episode.openedAt),
        episode.openedAt,
      );
      for (const { episode, lateSince } of group) openings.push({ episode, lateSince, incident });
    }
    return openings;
  }

  /** Asks the database only if this replica's copy would change, and then lets the stored episode decide. */
  private async revise(ofRow: readonly [StillOpen, ...StillOpen[]]): Promise<void> {
    const { store } = this.context;
    const [{ episode, seen }] = ofRow;
    if (seen.severity !== latestWording(episode.finding).severity)
      await store.table(IncidentTable).raiseSeverity(episode.incidentId, seen.severity);
    if (revise(episode.finding, seen) === episode.finding) return;
    const finding = await store.table(Episodes).update(episode, (kept) => revise(kept, seen));
    if (finding) for (const { episode } of ofRow) this.open.set(episodeKey(episode), { ...episode, finding });
  }

  private endingOf(episode: StoredEpisode): Ending {
    const { diagnosis } = this.context.fleet;
    if (!diagnosis.reports(episode.finding.rule)) return "unreported";
    if (isFolded(diagnosis, episode, episode.finding.id)) return "folded";
    return this.unwatched.has(episodeKey(episode)) ? "unwatched" : "cleared";
  }

  private compare(findings: readonly Finding[], now: number) {
    const { fleet } = this.context;
    const { diagnosis } = fleet;
    const present = new Set<string>();
    const sightings: Sighting[] = [];
    const revisions: StillOpen[] = [];
    for (const finding of findings) {
      const { managementCluster, since, sinceIsLowerBound, stale } = finding;
      const at = fleet.diagnosis.timeIn(managementCluster, now);
      // What was there before Refloat looked is dated by its own evidence, unless that gives only a bound.
      const openedAt = this.watched.has(managementCluster) || sinceIsLowerBound ? at : Date.parse(since);
      const lateSince = diagnosis.timeIn(managementCluster, Math.max(this.startedAt, now - MOST_LAG));
      const wording = wordingOf(finding);
      for (const episode of withTwins(diagnosis, finding, episodesOf(finding, openedAt))) {
        const key = episodeKey(episode);
        present.add(key);
        const open = this.open.get(key);
        if (!open) {
          const labels = diagnosis.cluster(episode)?.summary?.labels;
          sightings.push({ finding, episode: { ...episode, labels }, lateSince });
        }
        if (stale) {
          this.unwatched.add(key);
          continue;
        }
        const unwatched = this.unwatched.has(key) || undefined;
        // A finding stays listed for a while after its fault, which does not mean that the fault was seen again.
        const wentSinceStart = finding.clearedAt !== undefined && finding.clearedAt >= timestamp(this.startedAt);
        if (!wentSinceStart) this.unwatched.delete(key);
        this.lastSeen.set(key, wording);
        if (open) revisions.push({ episode: open, seen: { ...wording, at, unwatched }, isStuck: leavesStuck(finding) });
      }
    }

    const closings: Closing[] = [];
    for (const [key, episode] of this.open) {
      if (present.has(key)) continue;
      if (!isReadable(diagnosis, episode)) {
        this.unwatched.add(key);
        continue;
      }
      const ending = this.endingOf(episode);
      const stateAfter = episode.name ? (diagnosis.cluster(episode)?.summary?.state ?? "deleted") : undefined;
      const at = diagnosis.timeIn(episode.managementCluster, now);
      closings.push({ episode, at, ending, stateAfter, lastSeen: this.lastSeen.get(key) });
    }
    return { sightings, revisions, closings };
  }
}
