import { randomUUID } from "node:crypto";
import type { UpdateRequest, UpdateResult } from "@/lib/api/incidents";
import { logAction } from "@/server/actions/audit-record";
import type { Caller } from "@/server/auth/caller";
import { assertOperator } from "@/server/silences/new-silence";
import { bareRecord } from "@/server/store/audited-change";
import type { AuditedUpdate } from "@/server/store/incident-updates";
import type { IncidentContext } from "./context";
import { loadIncident, type VisibleIncident } from "./read-record";

const LEADS = { acknowledge: "Acknowledged", take: "Took", release: "Handed back", note: "Added a note to" };

function auditedUpdate(
  actor: string,
  { type, text }: UpdateRequest,
  { facts, episodes }: VisibleIncident,
): AuditedUpdate {
  const { managementCluster, object, summary } = facts.finding;
  const [{ inMemory, namespace, name }] = episodes;
  const update = { id: randomUUID(), at: new Date().toISOString(), actor, type, text: text || undefined };
  const lead = `${LEADS[type]} incident ${facts.id}`;
  return {
    incidentId: facts.id,
    update,
    record: bareRecord({
      actor,
      reason: text ?? "",
      remedy: `${type}-incident`,
      managementCluster,
      object,
      cluster: episodes.length === 1 && name ? `${namespace}/${name}` : undefined,
      inMemory,
      detail: `${lead}: ${summary}`,
      lead,
    }),
  };
}

export async function updateIncidents(
  context: IncidentContext,
  caller: Caller,
  request: UpdateRequest,
): Promise<UpdateResult> {
  const updates: AuditedUpdate[] = [];
  for (const id of new Set(request.ids)) {
    const incident = await loadIncident(context, caller.scope, id);
    assertOperator(caller, incident.facts.finding);
    updates.push(auditedUpdate(caller.name, request, incident));
  }
  const added = await context.store.incidentUpdates.add(updates);
  for (const { record } of added) if (record) logAction(context.log, record);
  await context.history.refreshIncidents();
  return { updated: added.length };
}
