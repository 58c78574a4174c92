import type { Change } from "@/lib/api/changes";
import type { Observation } from "@/lib/history/observation";
import { placeColumns, type HistoryPlace } from "./history-place";
import { capKeyOf } from "./observations";
import { instant, type Database } from "./tables";

export interface ChangeWindow {
  since: number;
  until: number;
  limit: number;
}

type Source = Pick<HistoryPlace, "managementCluster" | "inMemory">;

const toChanges = (rows: { content: string }[]): Change[] =>
  rows.flatMap(({ content }) => (JSON.parse(content) as Observation).change ?? []);

/** Reads the changes to specs among the observations, newest first. Each way in has an index. */
export class ChangeSearch {
  constructor(private readonly db: Database) {}

  async ofCluster(place: HistoryPlace, window: ChangeWindow): Promise<Change[]> {
    const query = this.newest(window).where((where) => where.and({ ...placeColumns(place), type: "change" }));
    return toChanges(await query.execute());
  }

  /** The key that caps an object's changes also finds them. */
  async ofObjects(source: Source, objects: readonly string[], window: ChangeWindow): Promise<Change[]> {
    if (objects.length === 0) return [];
    const keys = objects.map((object) => capKeyOf(source, { object, type: "change" }));
    return toChanges(await this.newest(window).where("cap_key", "in", keys).execute());
  }

  /** The limit counts only the namespaces that pass, so that one tenant's changes cannot crowd out another's. */
  async ofNamespaces(source: Source, passes: (namespace: string) => boolean, window: ChangeWindow): Promise<Change[]> {
    const columns = {
      type: "change" as const,
      management_cluster: source.managementCluster,
      in_memory: Number(source.inMemory),
    };
    const all = await this.during(window)
      .where((where) => where.and(columns))
      .select("namespace")
      .distinct()
      .execute();
    const namespaces = all.map(({ namespace }) => namespace).filter(passes);
    if (namespaces.length === 0) return [];
    const query = this.newest(window).where((where) => where.and(columns));
    return toChanges(
      await (namespaces.length < all.length ? query.where("namespace", "in", namespaces) : query).execute(),
    );
  }

  private during({ since, until }: ChangeWindow) {
    return this.db.selectFrom("observations").where((where) => where.between("at", instant(since), instant(until)));
  }

  private newest(window: ChangeWindow) {
    return this.during(window).select("content").orderBy("at", "desc").orderBy("id").limit(window.limit);
  }
}
