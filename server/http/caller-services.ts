import type { Actions } from "@/server/actions/actions";
import type { Caller } from "@/server/auth/caller";
import type { Impersonate } from "@/server/auth/impersonation";
import { scopedFleets } from "@/server/auth/scope/scoped-fleets";
import type { Fleet } from "@/server/fleet/fleet";
import type { FleetReader } from "@/server/fleet/fleet-reader";
import type { History } from "@/server/history/history";
import type { Silences } from "@/server/silences/silences";

type Bound<Service> = {
  [Name in keyof Service]: Service[Name] extends (caller: Caller, input: infer Input) => infer Result
    ? (input: Input) => Result
    : never;
};

/** Each holds only what one caller may see, and acts in their name. */
export interface CallerServices {
  fleet: Omit<FleetReader, "controllerLog">;
  readControllerLog: (query: Parameters<FleetReader["controllerLog"]>[0]) => ReturnType<FleetReader["controllerLog"]>;
  actions: Bound<Actions>;
  silences: Bound<Silences>;
  history: Bound<History>;
}

interface Parts {
  fleet: Fleet;
  actions: Actions;
  silences: Silences;
  history: History;
  impersonate: Impersonate;
}

export function callerServices({
  fleet,
  actions,
  silences,
  history,
  impersonate,
}: Parts): (caller: Caller) => CallerServices {
  const fleetFor = scopedFleets(fleet);
  return (caller) => ({
    fleet: fleetFor(caller.scope),
    readControllerLog: (query) =>
      fleetFor(caller.scope).controllerLog(query, impersonate(caller, query.managementCluster)),
    actions: {
      plan: (request) => actions.plan(caller, request),
      run: (request) => actions.run(caller, request),
      list: (query) => actions.list(caller, query),
      export: (filter) => actions.export(caller, filter),
    },
    silences: {
      list: (query) => silences.list(caller, query),
      add: (request) => silences.add(caller, request),
      lift: (request) => silences.lift(caller, request),
    },
    history: { timeline: (query) => history.timeline(caller, query) },
  });
}
