import { sql, type RawBuilder } from "kysely";
import { INCIDENT_LABELS, SILENCE_LABELS } from "@/lib/api/action-labels";
import type { Finding } from "@/lib/api/findings";
import { SHARED } from "@/lib/capi/names";
import type { Interval } from "@/lib/history/incidents/intervals";
import { LONGEST_SILENCE } from "@/lib/silences/silences";
import { containing } from "@/server/audit/audit-log";
import { toAction, type StoredAction } from "@/server/audit/record";
import { instant, type Tables } from "@/server/store/schema";
import { Table } from "@/server/store/table";
import { asked } from "./asked";

const MOST_DURING = 200;
const MOST_CLUSTERS = 100;
const MOST_NAMESPACES = 100;

/** An incident, as far as the audit log is asked about it. */
export interface Subject {
  finding: Pick<Finding, "id" | "managementCluster" | "object">;
  episodes: readonly { namespace: string; name: string }[];
  /** By Refloat's clock. */
  period: Interval;
}

/** The two databases share no type for lists, so one travels as text. */
const asList = (names: Iterable<string>, most: number): string => ` ${[...new Set(names)].slice(0, most).join(" ")} `;
const isListed = (column: string) => sql`replace(names, ' ' || ${sql.ref(column)} || ' ', '') <> names`;

const IS_OF_SOURCE = sql`management_cluster = source and in_memory = source_in_memory`;

/** Finds what the audit log says about incidents. Each method answers for each of its subjects, in their order. */
export class ActionSearch extends Table {
  /** The first remedies and silences during each incident that may concern its finding, its object or its clusters. */
  async during(subjects: readonly Subject[]): Promise<StoredAction[][]> {
    const questions = subjects.map(({ finding, episodes, period }) => ({
      since: instant(period.from),
      until: instant(period.to),
      cause: finding.object,
      mention: containing(JSON.stringify(finding.id)),
      names: asList(
        episodes.map(({ namespace, name }) => `${namespace}/${name}`),
        MOST_CLUSTERS,
      ),
    }));
    const condition = sql`remedy not in (${sql.join(Object.keys(INCIDENT_LABELS))})
        and (object = cause or content like mention escape '!' or ${isListed("cluster")})`;
    const found = await this.firstOfEach(questions, condition, "oldest", MOST_DURING);
    return found.map((rows) => rows.filter(this.keys.hasRow).map(toAction));
  }

  /** The record of the silence that each incident's object already had when the incident opened. */
  async silenceBefore(subjects: readonly Subject[]): Promise<(StoredAction | undefined)[]> {
    const questions = subjects.map(({ finding, period }) => ({
      ...this.sourceOf(finding),
      since: instant(period.from - LONGEST_SILENCE),
      until: instant(period.from - 1),
      cause: finding.object,
    }));
    const condition = sql`${IS_OF_SOURCE} and object = cause and remedy in (${sql.join(Object.keys(SILENCE_LABELS))})`;
    const found = await this.firstOfEach(questions, condition, "newest", 1);
    return found.map(([row]) => (row?.remedy === "silence" ? toAction(row) : undefined));
  }

  /** The ends of the maintenance windows that may overlap each incident, in its namespaces or in all. */
  async windowEnds(subjects: readonly Subject[]): Promise<StoredAction[][]> {
    const questions = subjects.map(({ finding, episodes, period }) => ({
      ...this.sourceOf(finding),
      since: instant(period.from),
      until: instant(period.to + LONGEST_SILENCE),
      names: asList(
        episodes.flatMap(({ namespace, name }) => (name ? namespace : [])),
        MOST_NAMESPACES,
      ),
    }));
    const condition = sql`${IS_OF_SOURCE} and remedy = 'end-maintenance' and (home = ${SHARED} or ${isListed("home")})`;
    const found = await this.firstOfEach(questions, condition, "oldest", MOST_DURING);
    return found.map((rows) => rows.map(toAction));
  }

  /** For each question, the first records of its time that meet the condition. */
  private async firstOfEach(
    questions: readonly { since: string; until: string }[],
    condition: RawBuilder<unknown>,
    first: "oldest" | "newest",
    limit: number,
  ): Promise<Tables["actions"][][]> {
    if (questions.length === 0) return [];
    const order = sql.raw(first === "oldest" ? "at, id" : "at desc, id");
    const { rows } = await sql<Tables["actions"] & { n: number }>`
      select * from (
        select n, actions.*, row_number() over (partition by n order by ${order}) as ordinal
        from ${asked(questions)} cross join actions where at between since and until and ${condition}
      ) as ranked
      where ordinal <= ${limit} order by n, ordinal`.execute(this.db);
    const answers = questions.map((): Tables["actions"][] => []);
    for (const row of rows) answers[row.n]?.push(row);
    return answers;
  }

  private sourceOf({ managementCluster }: Subject["finding"]) {
    return { source: managementCluster, source_in_memory: this.keys.columnsOf(managementCluster).in_memory };
  }
}
