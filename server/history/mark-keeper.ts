import { isDeepStrictEqual } from "node:util";
import type { Change } from "@/lib/api/changes";
import { rolloutKey, type IncidentMark } from "@/lib/views/history-marks";
import { SerialQueue } from "@/server/fleet/background";
import type { HistoryContext } from "./context";
import { changesBeforeRollout } from "./read-changes";

/** Keeps `fleet.marks` equal to the database, which other replicas change too. */
export class MarkKeeper {
  private readonly queue = new SerialQueue();

  constructor(private readonly context: HistoryContext) {}

  refreshIncidents(): Promise<void> {
    const { fleet, store } = this.context;
    return this.queue.take(async () => {
      const all = await store.incidents.stillOpen();
      const open = all.filter((row) => fleet.isInMemory(row.management_cluster) === (row.in_memory === 1));
      const changes = new Map([...fleet.marks.incidents.values()].map(({ id, changes }) => [id, changes]));
      const added = await store.incidents.byIds(open.map(({ id }) => id).filter((id) => !changes.has(id)));
      const incidents = new Map<string, IncidentMark>();
      for (const { id, finding_id, acknowledged_by, assignee } of open) {
        const owners = { acknowledgedBy: acknowledged_by ?? undefined, assignee: assignee ?? undefined };
        incidents.set(finding_id, { id, ...owners, changes: changes.get(id) ?? added.get(id)?.changes ?? [] });
      }
      if (!isDeepStrictEqual(incidents, fleet.marks.incidents)) fleet.setMarks({ incidents });
    });
  }

  /** Call it once the changes seen so far are stored. Each rollout is looked up once. */
  async refreshRollouts(): Promise<void> {
    const { fleet } = this.context;
    const known = fleet.marks.rolloutChanges;
    const rolloutChanges = new Map<string, Change[]>();
    for (const rollout of fleet.diagnosis.rollouts()) {
      const { managementCluster, namespace, cluster: name, startedAt } = rollout;
      if (!startedAt) continue;
      const key = rolloutKey(rollout);
      const id = { managementCluster, namespace, name };
      rolloutChanges.set(key, known.get(key) ?? (await changesBeforeRollout(this.context, id, Date.parse(startedAt))));
    }
    if (!isDeepStrictEqual(rolloutChanges, known)) fleet.setMarks({ rolloutChanges });
  }
}
