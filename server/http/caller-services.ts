import type { ControllerLog, ControllerLogQuery, CrashLog, CrashLogQuery } from "@/lib/api/controller-log";
import type { Plan, PreviewQuery } from "@/lib/api/plans";
import type { TokensResult } from "@/lib/api/tokens";
import type { Actions } from "@/server/actions/actions";
import { previewPlan } from "@/server/actions/preview-plan";
import type { Caller } from "@/server/auth/caller";
import type { Impersonate } from "@/server/auth/impersonation";
import { WITHHELD } from "@/server/auth/scope/wording";
import { noSuchFinding } from "@/server/fleet/controller-logs";
import type { Fleet } from "@/server/fleet/fleet";
import type { History } from "@/server/history/history";
import type { Incidents } from "@/server/incidents/incidents";
import { fleetReaders, type FleetReader } from "@/server/queries/fleet-reader";
import type { Maintenance } from "@/server/silences/maintenance";
import type { Silences } from "@/server/silences/silences";
import type { Tokens } from "@/server/tokens/tokens";
import type { Upgrades } from "@/server/upgrades/upgrades";

type Bound<Service> = {
  [Name in keyof Service]: Service[Name] extends (caller: Caller, input: infer Input) => infer Result
    ? (input: Input) => Result
    : never;
};

/** Each holds only what one caller may see, and acts in their name. */
export interface CallerServices {
  fleet: FleetReader;
  readControllerLog: (query: ControllerLogQuery) => Promise<ControllerLog>;
  readCrashLog: (query: CrashLogQuery) => Promise<CrashLog>;
  actions: Bound<Actions>;
  silences: Bound<Silences>;
  maintenance: Bound<Maintenance>;
  history: Bound<History>;
  incidents: Bound<Incidents>;
  upgrades: Bound<Upgrades>;
  tokens: Omit<Bound<Tokens>, "list"> & { list(): Promise<TokensResult> };
  previewPlan: (query: PreviewQuery) => Promise<Plan>;
}

interface Parts {
  fleet: Fleet;
  actions: Actions;
  silences: Silences;
  maintenance: Maintenance;
  history: History;
  incidents: Incidents;
  upgrades: Upgrades;
  tokens: Tokens;
  impersonate: Impersonate;
}

export function callerServices(parts: Parts): (caller: Caller) => CallerServices {
  const { fleet, actions, silences, maintenance, history, incidents, upgrades, tokens, impersonate } = parts;
  const fleetFor = fleetReaders(fleet);
  return (caller) => ({
    fleet: fleetFor(caller.scope),
    async readControllerLog(query) {
      if (!caller.scope.sees(query.managementCluster, query.namespace)) throw noSuchFinding();
      const log = await fleet.logs.excerpt(query, impersonate(caller, query.managementCluster));
      if (caller.scope.seesAllOf(query.managementCluster)) return log;
      // The lines are about the tenant's own cluster, but where the provider runs is not theirs to see.
      return log.state === "read"
        ? { ...log, provider: undefined, pod: undefined }
        : { ...log, reason: `The log cannot be read. ${WITHHELD}.` };
    },
    async readCrashLog(query) {
      // These lines may be about any tenant.
      if (!caller.scope.seesAllOf(query.managementCluster)) throw noSuchFinding();
      return fleet.logs.lastWords(query, impersonate(caller, query.managementCluster));
    },
    actions: {
      plan: (request) => actions.plan(caller, request),
      run: (request) => actions.run(caller, request),
      runGroup: (request) => actions.runGroup(caller, request),
      stopGroup: (id) => actions.stopGroup(caller, id),
      list: (query) => actions.list(caller, query),
      export: (filter) => actions.export(caller, filter),
    },
    silences: {
      list: (query) => silences.list(caller, query),
      add: (request) => silences.add(caller, request),
      addGroup: (request) => silences.addGroup(caller, request),
      lift: (request) => silences.lift(caller, request),
    },
    maintenance: {
      add: (request) => maintenance.add(caller, request),
      end: (request) => maintenance.end(caller, request),
    },
    history: {
      timeline: (query) => history.timeline(caller, query),
      changes: (query) => history.changes(caller, query),
    },
    tokens: {
      list: () => tokens.list(caller),
      create: (request) => tokens.create(caller, request),
      revoke: (request) => tokens.revoke(caller, request),
    },
    previewPlan: (query) => previewPlan(fleet, caller, query),
    upgrades: { finished: (query) => upgrades.finished(caller, query) },
    incidents: {
      list: (query) => incidents.list(caller, query),
      record: (id) => incidents.record(caller, id),
      ofAlert: (finding) => incidents.ofAlert(caller, finding),
      update: (request) => incidents.update(caller, request),
      postMortem: (id) => incidents.postMortem(caller, id),
      handover: (query) => incidents.handover(caller, query),
      report: (query) => incidents.report(caller, query),
    },
  });
}
