import { randomUUID } from "node:crypto";
import type { UpdateRequest, UpdateResult } from "@/lib/api/incidents";
import { bareRecord, logAction } from "@/server/audit/record";
import { assertOperator } from "@/server/auth/caller";
import type { Call } from "@/server/features/operation";
import type { HistoryCall } from "./context";
import type { VisibleIncident } from "./read-circumstances";
import { loadIncident } from "./read-record";
import { IncidentUpdates, type AuditedUpdate } from "./tables/incidents";

const LEADS = { acknowledge: "Acknowledged", take: "Took", release: "Handed back", note: "Added a note to" };

function auditedUpdate(
  { caller: { name: actor }, store }: Call,
  { type, text, expectedAssignee }: UpdateRequest,
  { facts, episodes }: VisibleIncident,
): AuditedUpdate {
  const { managementCluster, object, summary } = facts.finding;
  const [{ namespace, name }] = episodes;
  const update = { id: randomUUID(), at: new Date().toISOString(), actor, type, text: text || undefined };
  const lead = `${LEADS[type]} incident ${facts.id}`;
  return {
    incidentId: facts.id,
    update,
    expectedAssignee,
    record: bareRecord({
      actor,
      reason: text ?? "",
      remedy: `${type}-incident`,
      ...store.keys.of(managementCluster),
      object,
      cluster: episodes.length === 1 && name ? `${namespace}/${name}` : undefined,
      detail: `${lead}: ${summary}`,
      lead,
    }),
  };
}

export async function applyUpdate(call: HistoryCall, request: UpdateRequest): Promise<UpdateResult> {
  const { caller, store, log, history } = call;
  const updates: AuditedUpdate[] = [];
  for (const id of new Set(request.ids)) {
    const incident = await loadIncident(call, caller.scope, id);
    assertOperator(caller, incident.facts.finding);
    updates.push(auditedUpdate(call, request, incident));
  }
  const added = await store.table(IncidentUpdates).add(updates);
  for (const { record } of added) if (record) logAction(log, record);
  // The updates are stored, so a failure to read them back must not fail the request.
  await history.refreshIncidents().catch(() => undefined);
  return { updated: added.length };
}
