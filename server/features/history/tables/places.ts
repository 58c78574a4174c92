import { sql } from "kysely";
import { sameCluster } from "@/lib/api/cluster-id";
import type { ClusterId } from "@/lib/api/clusters";
import type { Finding } from "@/lib/api/findings";
import { homeOf } from "@/lib/capi/names";
import type { EpisodePlace } from "@/lib/history/episode";
import { idOf } from "@/lib/history/observation";
import { parseDisplayName } from "@/lib/kube/identity";
import { inBatches, Table, type SourceKey, type SourceKeys } from "@/server/store/table";

/**
 * All that a scope or a filter asks of an episode. SQL cannot match namespace patterns or label selectors, but a fleet
 * has few places however long its history is. So they are matched in memory, and SQL gets their ids.
 */
export interface Place extends EpisodePlace, SourceKey {
  cause: { managementCluster: string; namespace: string; home: string };
}

/** Lists the places of one shared row of episodes. A roster is stored in `places` too, so `place_id` can name either. */
interface Roster {
  members: readonly number[];
}

export interface StoredPlaces {
  /** Changes whenever a place or a roster is added. */
  version: string;
  /** Of every place and roster, in order. */
  ids: readonly number[];
  /** Without those of another source. */
  places: ReadonlyMap<number, Place>;
  rosters: ReadonlyMap<number, readonly number[]>;
}

export const causeOf = ({ managementCluster, object }: Pick<Finding, "managementCluster" | "object">) => ({
  managementCluster,
  namespace: parseDisplayName(object)?.namespace ?? "",
  home: homeOf(object),
});

/** The order of its fields decides its digest. */
export const placeOf = (
  { managementCluster, inMemory }: SourceKey,
  { namespace, name, labels }: Omit<EpisodePlace, "managementCluster">,
  cause: Place["cause"],
): Place => ({ managementCluster, inMemory, namespace, name, labels, cause });

/** The places as they were last read. A store, its transactions and all its requests share one `SourceKeys`. */
const lastRead = new WeakMap<SourceKeys, StoredPlaces>();

/** Change places only within `changeIncidents`. Ids only grow, so none ever means another place than it did to a reader. */
export class Places extends Table {
  /** All places and rosters, cached until one is added. So the result may include some that have been pruned. */
  async all(): Promise<StoredPlaces> {
    const known = lastRead.get(this.keys);
    const version = idOf(await this.newest());
    if (known?.version === version) return known;
    const stored = { ...(await this.read()), version };
    lastRead.set(this.keys, stored);
    return stored;
  }

  /** The ids of the rosters that this cluster is on. */
  async rostersWith(cluster: ClusterId): Promise<number[]> {
    const { places, rosters } = await this.all();
    const own: number[] = [];
    for (const [id, place] of places) if (sameCluster(place, cluster)) own.push(id);
    return [...rosters].flatMap(([id, members]) => (own.some((it) => members.includes(it)) ? id : []));
  }

  /** The id of each place. Stores the places that are new. */
  async idsOf(places: readonly Place[]): Promise<number[]> {
    const all: number[] = [];
    await inBatches(places, async (batch) => {
      const rows = batch.map((place) => ({ digest: idOf(place), content: JSON.stringify(place) }));
      const digests = rows.map(({ digest }) => digest);
      const known = await this.db
        .selectFrom("places")
        .select(["digest", "id"])
        .where("digest", "in", digests)
        .execute();
      const ids = new Map(known.map(({ digest, id }) => [digest, id]));
      const firstId = await this.nextId();
      const added: ((typeof rows)[number] & { id: number })[] = [];
      for (const row of rows) {
        if (ids.has(row.digest)) continue;
        ids.set(row.digest, firstId + added.length);
        added.push({ ...row, id: firstId + added.length });
      }
      if (added.length > 0) await this.db.insertInto("places").values(added).execute();
      all.push(...digests.map((digest) => ids.get(digest) ?? 0));
    });
    return all;
  }

  async addRoster(rowId: string, members: readonly number[]): Promise<number> {
    const id = await this.nextId();
    const content = JSON.stringify({ members } satisfies Roster);
    await this.db.insertInto("places").values({ id, digest: rowId, content }).execute();
    return id;
  }

  /** Add a roster for those that left in the same transaction, which is how `all` learns of the change. */
  async shrinkRoster(id: number, members: readonly number[]): Promise<void> {
    const content = JSON.stringify({ members } satisfies Roster);
    await this.db.updateTable("places").set({ content }).where("id", "=", id).execute();
  }

  /** Deletes the places and rosters that no episode uses. The newest stays, so that its id is not given out again. */
  async dropUnused(): Promise<void> {
    const { rows } = await sql<{ id: number }>`
      select id from places
      where id < (select max(id) from places) and not exists (select 1 from episodes where place_id = places.id)
    `.execute(this.db);
    const unnamed = new Set(rows.map(({ id }) => id));
    const { rosters } = await this.read();
    for (const [id, members] of rosters) if (!unnamed.has(id)) for (const member of members) unnamed.delete(member);
    await inBatches([...unnamed], async (ids) => {
      await this.db.deleteFrom("places").where("id", "in", ids).execute();
    });
  }

  private async read(): Promise<Omit<StoredPlaces, "version">> {
    const rows = await this.db.selectFrom("places").select(["id", "content"]).orderBy("id").execute();
    const [places, rosters] = [new Map<number, Place>(), new Map<number, readonly number[]>()];
    for (const { id, content } of rows) {
      const stored = JSON.parse(content) as Place | Roster;
      if ("members" in stored) rosters.set(id, stored.members);
      else if (this.keys.has(stored)) places.set(id, stored);
    }
    return { ids: rows.map(({ id }) => id), places, rosters };
  }

  private newest() {
    return this.db.selectFrom("places").select(["id", "digest"]).orderBy("id", "desc").limit(1).executeTakeFirst();
  }

  private async nextId(): Promise<number> {
    return ((await this.newest())?.id ?? 0) + 1;
  }
}
