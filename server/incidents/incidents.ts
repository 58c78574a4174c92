import type {
  HandoverQuery,
  IncidentRecord,
  IncidentsQuery,
  IncidentsResult,
  UpdateRequest,
  UpdateResult,
} from "@/lib/api/incidents";
import type { Report, ReportQuery } from "@/lib/api/report";
import { intersect, secondsIn, union } from "@/lib/incidents/intervals";
import { handover, postMortem } from "@/lib/incidents/markdown";
import { asTime } from "@/lib/kube/fields";
import { hours, timestamp } from "@/lib/kube/time";
import type { Caller } from "@/server/auth/caller";
import type { IncidentContext } from "./context";
import { findIncidents, listIncidents } from "./find-incidents";
import { readRecord } from "./read-record";
import { observedIn, readReport } from "./read-report";
import { updateIncidents } from "./update-incidents";

const MOST_IN_HANDOVER = 200;

/** All that pages and routes may ask about incidents. */
export interface Incidents {
  list(caller: Caller, query: IncidentsQuery): Promise<IncidentsResult>;
  record(caller: Caller, id: string): Promise<IncidentRecord>;
  /** The id of the incident that an alert about this finding meant, if it is on record. */
  ofAlert(caller: Caller, finding: { id: string; since?: string }): Promise<string | undefined>;
  update(caller: Caller, request: UpdateRequest): Promise<UpdateResult>;
  postMortem(caller: Caller, id: string): Promise<string>;
  handover(caller: Caller, query: HandoverQuery): Promise<string>;
  report(caller: Caller, query: ReportQuery): Promise<Report>;
}

export function createIncidents(context: IncidentContext): Incidents {
  const urlOf = (id: string) => `${context.url()}/incidents/${id}`;
  return {
    list: ({ scope }, query) => listIncidents(context, scope, query),
    record: ({ scope }, id) => readRecord(context, scope, id),
    update: (caller, request) => updateIncidents(context, caller, request),
    report: ({ scope }, query) => readReport(context, scope, query),
    postMortem: async ({ scope }, id) => postMortem(await readRecord(context, scope, id), urlOf),

    async ofAlert({ scope }, { id, since }) {
      const found = (await findIncidents(context, scope, { findingId: id })).sort((a, b) => b.openedAt - a.openedAt);
      const began = asTime(since);
      if (began === undefined) return found[0]?.id;
      const outlasting = found.filter(({ closed }) => !closed || closed.at >= began);
      // A fault's start can move as Machines join or leave it. The first incident that outlasted the start is then it.
      return (outlasting.find(({ rows }) => rows[0].beganAt === began) ?? outlasting.at(-1))?.id;
    },

    async handover({ scope }, { hours: length, ...filter }) {
      const now = Date.now();
      const period = { from: now - hours(length), to: now };
      const observed = await observedIn(context, scope, period, filter.managementCluster);
      const all = await findIncidents(context, scope, { ...filter, since: timestamp(period.from) });
      const found = all.filter(({ rows }) => rows[0].severity !== "info");
      const records: IncidentRecord[] = [];
      for (const { id } of found.slice(0, MOST_IN_HANDOVER)) records.push(await readRecord(context, scope, id));
      const notObserved = [...observed].map(([name, spans]) => ({
        name,
        notObservedSeconds: secondsIn([period]) - secondsIn(intersect(union(spans), [period])),
      }));
      const only = [filter.managementCluster, filter.labelSelector].filter(Boolean).join(", ");
      return handover({ period, filter: only, records, total: found.length, notObserved }, urlOf);
    },
  };
}
