import type { ClusterDraft, MachineDraft } from "../cluster-draft";
import { label } from "../draft";
import { addWorker } from "./provisioning";

/** A new worker whose claim waits for an address from a pool that has this many left. */
export function awaitAddress(draft: ClusterDraft, free: number, ago: number): MachineDraft {
  const worker = addWorker(draft, "server", ago);
  const { age } = draft.options;
  const ipAddresses = { total: 8, used: 8 - free, free };
  const pool = draft.add("InClusterIPPool", `${draft.name}-nodes`, { age }, { status: { ipAddresses } });
  label(pool, "clusterctl.cluster.x-k8s.io/move", "");
  const placed = { age: ago, owner: worker.infrastructure };
  draft.addMember("IPAddressClaim", `${worker.machine.metadata.name}-0`, placed, {
    "spec.poolRef": draft.ref(pool.kind, pool.metadata.name, "v1beta2"),
  });
  return worker;
}
