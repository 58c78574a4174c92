import { expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { hours } from "@/lib/kube/time";
import { rulesIn } from "@/lib/testing/diagnose";

test.each([
  ["EtcdMemberHealthy", "etcd-unhealthy"],
  ["APIServerPodHealthy", "control-plane-unhealthy"],
])("%s is also read for a control plane provider that has no profile", (type, rule) => {
  const draft = buildCluster();
  draft.newConditions(draft.members[0].machine, [`${type}=False/Failed`], { ago: hours(1) });
  const renamed = JSON.parse(JSON.stringify(draft.objects).replaceAll("KubeadmControlPlane", "ExampleControlPlane"));
  draft.objects.splice(0, Infinity, ...renamed);
  expect(rulesIn(draft)).toEqual([rule]);
});
