import { days } from "@/lib/kube/time";
import { ClusterDraft, type ClusterOptions } from "./cluster-draft";
import { addMachine } from "./machine";

/** The moment at which objects are built unless told otherwise. */
export const NOW = Date.UTC(2026, 5, 1, 12);

const DEFAULTS: ClusterOptions = {
  name: "edge-1",
  namespace: "retail",
  site: "",
  release: "v1.13",
  now: NOW,
  infrastructure: "OpenStack",
  controlPlane: "Kubeadm",
  members: 3,
  workers: 2,
  version: "v1.33.4",
  age: days(40),
};

/** A healthy cluster. The functions in `incidents/` break one thing in it. */
export function buildCluster(options: Partial<ClusterOptions> = {}): ClusterDraft {
  const draft = new ClusterDraft({ ...DEFAULTS, ...options });
  // A minute apart, so that one of them is the oldest.
  for (let index = 0; index < draft.memberCount; index++)
    addMachine(draft, draft.controlPlane, { age: Math.max(0, draft.options.age - 60_000 * index) });
  for (let index = 0; index < draft.options.workers; index++) addMachine(draft, draft.machineSet);
  return draft;
}
