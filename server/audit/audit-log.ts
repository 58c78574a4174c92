import { sql } from "kysely";
import { SILENCE_LABELS } from "@/lib/api/action-labels";
import type { Action, ActionFilter, ActionsQuery, ActionsResult } from "@/lib/api/actions";
import { sameCluster } from "@/lib/api/cluster-id";
import type { ClusterId } from "@/lib/api/clusters";
import { refusal } from "@/lib/api/problem";
import { instant } from "@/server/store/schema";
import { Table } from "@/server/store/table";
import { addRecord, toAction, toRow, type StoredAction } from "./record";

const EXPORT_PAGE = 200;
const MOST_DETAILS = 1000;

const cursorAfter = ({ at, id }: Action): string => Buffer.from(`${at} ${id}`).toString("base64url");

export const containing = (text: string): string => `%${text.replace(/[!%_]/g, "!$&")}%`;

const detailHolds = (text: string) => sql<boolean>`lower(detail) like ${containing(text.toLowerCase())} escape '!'`;

function parseCursor(cursor: string): [at: string, id: string] {
  const [, at, id] = /^(\d{4}-[\d:.T-]+Z) ([\w-]+)$/.exec(Buffer.from(cursor, "base64url").toString()) ?? [];
  if (!at || !id) throw refusal(400, "Invalid query", "cursor: expected the nextCursor of an earlier page");
  return [at, id];
}

export interface Following {
  findingIds: string[];
  until: number;
}

/** By management cluster, the namespaces whose records are wanted. */
type Homes = ReadonlyMap<string, string[]>;

/** Selects the records about these clusters, or all but those. */
export interface SelectedClusters {
  clusters: readonly ClusterId[];
  isInverted: boolean;
}

interface Filter extends ActionFilter {
  homes?: Homes;
  selection?: SelectedClusters;
  /** Only in these records does `search` match the detail. Default: in all. */
  searchableDetails?: readonly string[];
}

/** Records are added and completed, and never deleted. */
export class AuditLog extends Table {
  add(action: Action, aliveUntil?: number): Promise<void> {
    return addRecord(this.db, action, aliveUntil);
  }

  /** Saves how far a running action has come. */
  async progress(action: Action, aliveUntil: number): Promise<void> {
    await this.db
      .updateTable("actions")
      .set({ ...toRow(action), alive_until: instant(aliveUntil) })
      .where("id", "=", action.id)
      .returning("id")
      .executeTakeFirstOrThrow();
  }

  async keepAlive(id: string, aliveUntil: number): Promise<void> {
    await this.db
      .updateTable("actions")
      .set({ alive_until: instant(aliveUntil) })
      .where("id", "=", id)
      .where("result", "=", "running")
      .execute();
  }

  /** Adds the record if need be, and may be repeated. It also replaces the "unknown" of a process that was only slow. */
  async finish(action: Action, following?: Following): Promise<void> {
    const followed = following && {
      finding_ids: JSON.stringify(following.findingIds),
      follow_until: instant(following.until),
    };
    const row = { ...toRow(action), ...followed, alive_until: null };
    await this.db
      .insertInto("actions")
      .values(row)
      .onConflict((conflict) => conflict.column("id").doUpdateSet(row))
      .execute();
  }

  /** Marks as unknown the actions whose process has died. Those of a live replica are left alone. */
  async giveUpOnSilent(now: number, detail: string): Promise<Action[]> {
    const rows = await this.db
      .updateTable("actions")
      .set({ result: "unknown", detail, alive_until: null })
      .where("alive_until", "<", instant(now))
      .returningAll()
      .execute();
    return rows.map(toAction);
  }

  /** The namespaces that have any record and pass the test. SQL cannot match their patterns alike in both databases. */
  async homes(passes: (managementCluster: string, namespace: string) => boolean): Promise<Homes> {
    const homes = new Map<string, string[]>();
    const rows = await this.db.selectFrom("actions").select(["management_cluster", "home"]).distinct().execute();
    for (const { management_cluster: name, home } of rows)
      if (passes(name, home)) homes.set(name, [...(homes.get(name) ?? []), home]);
    return homes;
  }

  /** One page of the records that match, the newest first. */
  async list({ limit, cursor, ...filter }: ActionsQuery & Filter): Promise<ActionsResult> {
    const counted = await this.matching(filter)
      .select(({ fn }) => fn.countAll().as("total"))
      .executeTakeFirstOrThrow();
    return { total: Number(counted.total), ...(await this.page(filter, limit, cursor)) };
  }

  /** The newest records about this cluster, and the silences of findings that held it up among others since a time. */
  async ofCluster(cluster: ClusterId, limit: number, since = 0): Promise<Action[]> {
    const { managementCluster, namespace, name } = cluster;
    // The two databases share no JSON operator, so LIKE narrows the rows down and the parsed record decides.
    const [own, silences] = await Promise.all([
      this.page({ managementCluster, cluster: `${namespace}/${name}` }, limit),
      this.records
        .where("remedy", "in", Object.keys(SILENCE_LABELS))
        .where("at", ">=", instant(since))
        .where(sql<boolean>`content like ${containing(JSON.stringify(name))} escape '!'`)
        .orderBy("at", "desc")
        .limit(limit)
        .execute(),
    ]);
    const shared = silences
      .map(toAction)
      .filter(({ clusterIds }) => clusterIds?.some((id) => sameCluster(id, cluster)));
    return [...new Map([...own.actions, ...shared].map((action) => [action.id, action])).values()].filter(
      this.keys.has,
    );
  }

  /** The newest records whose detail holds this text. */
  async withDetail(text: string, filter: Filter): Promise<StoredAction[]> {
    const query = this.matching({ ...filter, search: undefined }).where(detailHolds(text));
    return (await query.selectAll().orderBy("at", "desc").limit(MOST_DETAILS).execute()).map(toAction);
  }

  /** Every record that matches, the newest first, holding one page in memory at a time. */
  async *all(filter: Filter): AsyncGenerator<Action> {
    let cursor: string | undefined;
    do {
      const { actions, nextCursor } = await this.page(filter, EXPORT_PAGE, cursor);
      yield* actions;
      cursor = nextCursor;
    } while (cursor);
  }

  private get records() {
    return this.db.selectFrom("actions").selectAll();
  }

  private async page(filter: Filter, limit?: number, cursor?: string): Promise<Omit<ActionsResult, "total">> {
    let query = this.matching(filter).selectAll().orderBy("at", "desc").orderBy("id", "desc");
    if (cursor !== undefined) {
      const [at, id] = parseCursor(cursor);
      query = query.where((where) => where(where.refTuple("at", "id"), "<", where.tuple(at, id)));
    }
    const rows = await (limit === undefined ? query : query.limit(limit + 1)).execute();
    const actions = rows.slice(0, limit).map(toAction);
    const last = rows.length > actions.length ? actions.at(-1) : undefined;
    return { actions, nextCursor: last && cursorAfter(last) };
  }

  private matching(filter: Filter) {
    const { id, managementCluster, cluster, remedy, actor, result, search, homes, selection, searchableDetails } =
      filter;
    let query = this.db.selectFrom("actions");
    if (homes) {
      query = query.where((where) =>
        where.or(
          [...homes].map(([name, namespaces]) => where("management_cluster", "=", name).and("home", "in", namespaces)),
        ),
      );
    }
    if (selection) {
      const names = selection.clusters.map((it) => `${it.managementCluster} ${it.namespace}/${it.name}`);
      const name = sql<string>`management_cluster || ' ' || coalesce(cluster, '')`;
      // PostgreSQL takes no empty list, and no record has an empty name.
      query = query.where(name, selection.isInverted ? "not in" : "in", ["", ...names]);
    }
    for (const [column, value] of [
      ["id", id],
      ["management_cluster", managementCluster],
      ["cluster", cluster],
      ["remedy", remedy],
      ["actor", actor],
      ["result", result],
    ] as const) {
      if (value !== undefined) query = query.where(column, "=", value);
    }
    if (!search) return query;
    return query.where((where) =>
      where.or([
        sql<boolean>`search_text like ${containing(search.toLowerCase())} escape '!'`,
        searchableDetails ? where("id", "in", ["", ...searchableDetails]) : detailHolds(search),
      ]),
    );
  }
}
