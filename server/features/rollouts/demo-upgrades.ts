import type { ClusterDraft } from "@/lib/demo/cluster-draft";
import { healthyDemoCluster } from "@/lib/demo/fleet";
import { PAST_UPGRADES, type PastUpgrade } from "@/lib/demo/past";
import { displayName, refTo } from "@/lib/kube/identity";
import type { GroupRecord, UpgradeRecord } from "@/lib/upgrades/record";

function toRecord({ from, ago, pace, stall = 0 }: PastUpgrade, draft: ClusterDraft, now: number): UpgradeRecord {
  const { site, namespace, name, version, workers } = draft.options;
  const startedAt = now - ago;
  const steps = [
    { type: "control-plane", object: draft.controlPlane, desired: draft.memberCount, each: pace.controlPlane, wait: 0 },
    { type: "deployment", object: draft.deployment, desired: workers, each: pace.workers, wait: stall },
  ] as const;
  const groups: GroupRecord[] = [];
  const progress: UpgradeRecord["progress"] = [];
  let at = startedAt;
  for (const { type, object, desired, each, wait } of steps) {
    if (each === undefined) continue;
    const group = { object: displayName(refTo(object)), type, desired, done: desired, startedAt: at, pace: each };
    for (let index = 0; index < desired; index++) {
      at += each;
      progress.push({ at, done: progress.length + 1 });
      if (index === 0) at += wait;
    }
    groups.push({ ...group, endedAt: at });
  }
  const { uid, labels = {} } = draft.cluster.metadata;
  const place = { managementCluster: site, namespace, name, uid, labels };
  const ended = { at, outcome: "done" } as const;
  return {
    id: `demo-${name}`,
    ...place,
    from: [from],
    to: version,
    startedAt,
    startedBy: "argocd-controller",
    groups,
    progress,
    ended,
  };
}

/** The upgrades that one of the demo's management clusters has behind it. */
export const demoUpgrades = (managementCluster: string, now: number): UpgradeRecord[] =>
  PAST_UPGRADES.map((past) => toRecord(past, healthyDemoCluster(past.cluster, now), now)).filter(
    (record) => record.managementCluster === managementCluster,
  );
