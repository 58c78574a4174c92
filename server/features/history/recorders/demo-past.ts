import { randomUUID } from "node:crypto";
import type { Change } from "@/lib/api/changes";
import type { Finding } from "@/lib/api/findings";
import { syncStatusOfDump } from "@/lib/capi/cache/dump-sync-status";
import { ObjectCache } from "@/lib/capi/cache/object-cache";
import { trim } from "@/lib/capi/providers";
import type { ClusterDraft } from "@/lib/demo/cluster-draft";
import { crdsFor } from "@/lib/demo/crds";
import { healthyDemoCluster } from "@/lib/demo/fleet";
import { DOWNTIME, PAST_CHANGES, PAST_FAULTS, type PastChange, type PastFault } from "@/lib/demo/past";
import { Diagnosis } from "@/lib/diagnosis/diagnosis";
import { preceding, windowBefore } from "@/lib/history/changes/related";
import { episodesOf } from "@/lib/history/episode";
import { openingOf } from "@/lib/history/incidents/incident";
import { displayName, refTo } from "@/lib/kube/identity";
import { days, minutes, timestamp } from "@/lib/kube/time";
import { objectionTo } from "@/lib/remedies";
import { RULES } from "@/lib/rules";
import { Episodes } from "@/server/features/history/tables/episodes";
import { IncidentUpdates } from "@/server/features/history/tables/incidents";
import { WatchSpans } from "@/server/features/history/tables/watch-spans";
import type { Context } from "@/server/features/operation";
import { storeChanges } from "./change-recorder";

function changeOf({ cluster, ago, manager, of, fields }: PastChange, now: number): Change {
  const draft = healthyDemoCluster(cluster, now);
  const place = { managementCluster: draft.placement.site, object: displayName(refTo(draft[of])), cluster };
  return { id: randomUUID(), at: timestamp(now - ago), ...place, operation: "update", manager, fields };
}

function findingsOf(draft: ClusterDraft, now: number): Finding[] {
  const cache = new ObjectCache(draft.placement.site);
  const objects = [...crdsFor(draft.generation), ...draft.objects].flatMap((object) => trim(object) ?? []);
  for (const object of objects) cache.put(object);
  cache.setSyncStatus(syncStatusOfDump(objects));
  const diagnosis = new Diagnosis([cache], { rules: RULES, objectionTo });
  diagnosis.run(now);
  return diagnosis.findings();
}

async function storeFault({ store }: Context, fault: PastFault, changes: Change[], now: number): Promise<void> {
  const { cluster, ago, opensAfter, lasts, story, ending = "cleared", updates = [] } = fault;
  const [began, openedAt] = [now - ago, now - ago + opensAfter];
  const draft = healthyDemoCluster(cluster, openedAt);
  story(draft, opensAfter);
  const start = { earliest: began, latest: began };
  const own = changes.filter((it) => it.cluster === cluster && Date.parse(it.at) >= windowBefore(start).since);

  for (const finding of findingsOf(draft, openedAt)) {
    const incident = openingOf(finding, preceding(own, start), openedAt);
    const openings = episodesOf(finding, openedAt).map((episode) => ({
      episode: { ...episode, labels: draft.cluster.metadata.labels },
      incident,
      lateSince: now,
    }));
    const episodes = await store.table(Episodes).open(openings, new Set());
    await store
      .table(Episodes)
      .close(episodes.map((episode) => ({ episode, at: began + lasts, ending, stateAfter: "healthy" })));
    for (const [after, actor, type, text] of updates) {
      const update = { id: randomUUID(), at: timestamp(openedAt + minutes(after)), actor, type, text };
      await store.table(IncidentUpdates).add([{ incidentId: episodes[0]?.incidentId ?? "", update }]);
    }
  }
}

/** Invents a past week for the demo, so that its incidents and its report show something. */
export async function storeDemoPast(context: Context): Promise<void> {
  const sites = context.fleet.sources.filter(({ mode }) => mode === "demo");
  if (sites.length === 0) return;
  const now = Date.now();
  const changes = PAST_CHANGES.map((change) => changeOf(change, now));
  await storeChanges(context, changes);
  for (const fault of PAST_FAULTS) await storeFault(context, fault, changes, now);
  const spans = [
    { from: now - days(8), to: now - DOWNTIME.ago },
    // Up to the moment at which the demo has been diagnosed, and its real watch begins.
    { from: now - DOWNTIME.ago + DOWNTIME.lasts, to: now + minutes(1) },
  ];
  for (const { name } of sites)
    for (const span of spans)
      await context.store.table(WatchSpans).save({ id: randomUUID(), managementCluster: name, ...span });
}
