// How episodes are stored. Most have a row each. Many that open together, as in an outage, share one row, which names
// a roster: the list of their places.
import { randomUUID } from "node:crypto";
import { clusterKey } from "@/lib/api/cluster-id";
import type { Episode, EpisodePlace } from "@/lib/history/episode";
import { groupById } from "@/lib/kube/group-by";
import { instant, type Tables } from "@/server/store/schema";
import { inBatches, Table, unindexed } from "@/server/store/table";
import { causeOf, placeOf, Places, type StoredPlaces } from "./places";

type Row = Tables["episodes"];

export type StoredEpisode = Episode & { id: string; incidentId: string };

/** Smaller groups of episodes get a row each, because every roster is kept in memory. */
export const FEWEST_ON_ROSTER = 20;

/** What a shared row has in place of a cluster. Its `place_id` names its roster. */
export const MANY = { namespace: "", name: "*" };

const isShared = (row: Row): row is Row & { place_id: number } => row.cluster_name === MANY.name;

/** The row in which an episode opened. The ids of its episodes, and of the rows that split off it, begin with its own. */
export const rowIdOf = (id: string): string => id.split("+", 1)[0] ?? id;

const onRoster = (shared: StoredEpisode, { namespace, name, labels }: EpisodePlace): StoredEpisode => ({
  ...shared,
  id: `${rowIdOf(shared.id)}+${namespace}/${name}`,
  namespace,
  name,
  labels,
});

export const closedOf = ({
  closed_at,
  ending,
  state_after,
}: Pick<Row, "closed_at" | "ending"> & { state_after?: Row["state_after"] }): Episode["closed"] =>
  closed_at && ending ? { at: Date.parse(closed_at), ending, stateAfter: state_after ?? undefined } : undefined;

/** Reads a row as one episode. `unpack` also expands a shared row into its clusters. */
export const toEpisode = (row: Row): StoredEpisode => ({
  id: row.id,
  incidentId: row.incident_id,
  labels: row.labels ? (JSON.parse(row.labels) as Episode["labels"]) : undefined,
  managementCluster: row.management_cluster,
  namespace: row.namespace,
  name: row.cluster_name,
  finding: JSON.parse(row.content) as Episode["finding"],
  openedAt: Date.parse(row.opened_at),
  closed: closedOf(row),
});

function episodesIn(row: Row, { places, rosters }: StoredPlaces): StoredEpisode[] {
  const episode = toEpisode(row);
  if (!isShared(row)) return [episode];
  const members = rosters.get(row.place_id)?.flatMap((id) => places.get(id) ?? []) ?? [];
  return members.map((place) => onRoster(episode, place));
}

/** How some of a row's episodes ended. */
interface End extends Required<Pick<Episode, "finding" | "closed">> {
  /** Each as its `clusterKey`. */
  clusters: ReadonlySet<string>;
}

const columnsOf = ({ finding, closed }: End) => ({
  content: JSON.stringify(finding),
  closed_at: instant(closed.at),
  ending: closed.ending,
  state_after: closed.stateAfter ?? null,
});

/** Reads and writes episodes, whether or not they share a row. Write only within `changeIncidents`. */
export class EpisodeRows extends Table {
  private readonly places = new Places(this.db, this.keys);

  /** Runs the query, and expands each shared row into an episode for each cluster. Skips the rows of other sources. */
  async unpack(query: { execute(): Promise<Row[]> }): Promise<StoredEpisode[]> {
    // Rows and rosters must be of one moment, or clusters that leave a roster meanwhile would be lost.
    for (let stored: StoredPlaces | undefined; ;) {
      const rows = (await query.execute()).filter(this.keys.hasRow);
      if (!rows.some(isShared)) return rows.map(toEpisode);
      const current = await this.places.all();
      if (current.version === stored?.version) return rows.flatMap((row) => episodesIn(row, current));
      stored = current;
    }
  }

  stillOpen(ids: readonly string[]): Promise<Row[]> {
    const query = this.db.selectFrom("episodes").selectAll().where("id", "in", ids);
    return query.where(unindexed("closed_at", "text"), "is", null).execute();
  }

  /** Store the incidents first. Returns the episodes with their final ids, which differ for those on a roster. */
  async insert(episodes: readonly StoredEpisode[]): Promise<StoredEpisode[]> {
    const together = groupById(episodes, (it) => `${it.incidentId} ${it.managementCluster} ${it.openedAt}`);
    const alone = [...together.values()].filter(({ length }) => length < FEWEST_ON_ROSTER).flat();
    await inBatches(alone, async (batch) => {
      const rows = batch.map((episode) => this.toRow(episode));
      await this.db.insertInto("episodes").values(rows).execute();
    });
    const inserted = [alone];
    for (const group of together.values())
      if (group.length >= FEWEST_ON_ROSTER) inserted.push(await this.insertShared(group));
    return inserted.flat();
  }

  /** A shared row splits into one for each end, and keeps the clusters that are still open, or else those that end last. */
  async close(row: Row, ends: readonly End[]): Promise<void> {
    if (!isShared(row)) return ends[0] && this.closeWhole(row, ends[0]);
    const { places, rosters } = await this.places.all();
    let open = rosters.get(row.place_id) ?? [];
    for (const end of ends) {
      const hasEnded = (id: number) => {
        const place = places.get(id);
        return place !== undefined && end.clusters.has(clusterKey(place));
      };
      const ended = open.filter(hasEnded);
      if (ended.length === open.length) return this.closeWhole(row, end);
      // Another replica has closed them already.
      if (ended.length === 0) continue;
      open = open.filter((id) => !hasEnded(id));
      await this.places.shrinkRoster(row.place_id, open);
      const id = `${row.id}+${randomUUID()}`;
      const split = { ...row, ...columnsOf(end), id, place_id: await this.places.addRoster(id, ended) };
      await this.db.insertInto("episodes").values(split).execute();
    }
  }

  private async closeWhole({ id }: Row, end: End): Promise<void> {
    await this.db.updateTable("episodes").set(columnsOf(end)).where("id", "=", id).execute();
  }

  private async insertShared(episodes: readonly [StoredEpisode, ...StoredEpisode[]]): Promise<StoredEpisode[]> {
    const shared = { ...episodes[0], ...MANY, labels: undefined };
    const incident = await this.db
      .selectFrom("incidents")
      .select(["management_cluster as managementCluster", "object"])
      .where("id", "=", shared.incidentId)
      .executeTakeFirstOrThrow();
    const [key, cause] = [this.keys.of(shared.managementCluster), causeOf(incident)];
    const members = await this.places.idsOf(episodes.map((episode) => placeOf(key, episode, cause)));
    const row = { ...this.toRow(shared), place_id: await this.places.addRoster(shared.id, members) };
    await this.db.insertInto("episodes").values(row).execute();
    return episodes.map((episode) => onRoster(shared, episode));
  }

  private toRow(episode: StoredEpisode) {
    return {
      ...this.keys.placeOf(episode),
      id: episode.id,
      finding_id: episode.finding.id,
      incident_id: episode.incidentId,
      labels: episode.labels ? JSON.stringify(episode.labels) : null,
      content: JSON.stringify(episode.finding),
      opened_at: instant(episode.openedAt),
    };
  }
}
