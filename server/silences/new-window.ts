import { randomUUID } from "node:crypto";
import type { MaintenanceRequest, MaintenanceWindow } from "@/lib/api/maintenance";
import { refusal } from "@/lib/api/problem";
import { days, timestamp } from "@/lib/kube/time";
import { noSuchManagementCluster } from "@/server/actions/plan-afresh";
import type { Caller } from "@/server/auth/caller";
import { operatesWindow, windowObject } from "@/server/auth/scope/maintenance";

const MOST_DAYS_AHEAD = 90;
const MOST_DAYS = 30;

export function assertOperatesWindow({ scope }: Caller, window: MaintenanceWindow): void {
  if (window.managementClusters.length > 0 && operatesWindow(scope, window)) return;
  const place = window.namespace ? `the namespace ${window.namespace}` : "every namespace, unless it names one,";
  throw refusal(403, "Not permitted", `This takes an operator of ${place} in each management cluster of the window.`);
}

function timesOf(request: MaintenanceRequest, now: number): Pick<MaintenanceWindow, "startsAt" | "endsAt"> {
  // A start in the past means now: nothing can be silenced in hindsight.
  const start = Math.max(now, request.startsAt ? Date.parse(request.startsAt) : now);
  const end = Date.parse(request.endsAt);
  if (start > now + days(MOST_DAYS_AHEAD))
    throw refusal(400, "Invalid body", `startsAt: expected a time within the next ${MOST_DAYS_AHEAD} days`);
  if (end <= start || end > start + days(MOST_DAYS))
    throw refusal(400, "Invalid body", `endsAt: expected a future time within ${MOST_DAYS} days after the start`);
  return { startsAt: timestamp(start), endsAt: timestamp(end) };
}

/** Throws a refusal unless the caller may make it. `known` names the fleet's management clusters. */
export function newWindow(
  caller: Caller,
  request: MaintenanceRequest,
  known: string[],
  now: number,
): MaintenanceWindow {
  const { scope, name: actor } = caller;
  const { namespace, severity, reason } = request;
  const id = randomUUID();
  const unknown = request.managementClusters?.find((name) => !known.includes(name) || !scope.knows(name));
  if (unknown !== undefined) throw noSuchManagementCluster(unknown);
  const window = {
    id,
    actor,
    reason,
    createdAt: timestamp(now),
    ...timesOf(request, now),
    labelSelector: request.labelSelector.trim(),
    managementClusters: known.filter(
      (name) => request.managementClusters?.includes(name) ?? scope.operates(name, windowObject({ id, namespace })),
    ),
    ...(namespace && { namespace }),
    severity,
    public: request.public,
  };
  assertOperatesWindow(caller, window);
  return window;
}
