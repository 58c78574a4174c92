// The demo's past week. Each fault is built as objects, so that its record has the words of the real rules.
import type { FieldChange } from "@/lib/api/changes";
import type { Ending, IncidentUpdateType } from "@/lib/api/vocabulary";
import { days, hours, minutes } from "@/lib/kube/time";
import type { ClusterDraft } from "./cluster-draft";
import { failHelmRelease } from "./incidents/addons";
import { awaitAddress } from "./incidents/addresses";
import { loseConnection } from "./incidents/connection";
import { failComponent, fillEtcd, halfRemoveMember } from "./incidents/control-plane";
import { blockDrain, holdDeletion } from "./incidents/deletion";
import { breakNode } from "./incidents/nodes";
import { addWorker, exhaustQuota } from "./incidents/provisioning";
import { upgradeWorkers } from "./incidents/workers";

export interface PastChange {
  /** `namespace/name`. */
  cluster: string;
  /** How long before the present. */
  ago: number;
  manager: string;
  of: "cluster" | "controlPlane" | "deployment";
  fields: FieldChange[];
}

export interface PastFault {
  cluster: string;
  /** How long before the present it began. */
  ago: number;
  /** The time from the fault's start until its finding opens, and until it closes. */
  opensAfter: number;
  lasts: number;
  story: (draft: ClusterDraft, age: number) => unknown;
  ending?: Ending;
  /** What people did, each so many minutes after the opening. */
  updates?: [minutes: number, actor: string, type: IncidentUpdateType, text?: string][];
}

const drainHeldBy = (workload: string) => (draft: ClusterDraft, age: number) => {
  upgradeWorkers(draft, age + minutes(4));
  blockDrain(draft, draft.worker(), age, workload);
};

const sickNode = (says: string) => (draft: ClusterDraft, age: number) => breakNode(draft, draft.worker(), age, says);

function stuckVolume(draft: ClusterDraft, age: number): void {
  holdDeletion(draft, draft.worker(), "volumes", age, "Waiting for Node volumes to be detached");
}

function crashingApiServer(draft: ClusterDraft, age: number): void {
  failComponent(draft, draft.member(), "APIServerPodHealthy", "Waiting to restart: CrashLoopBackOff", age);
}

const fault = (cluster: string, ago: number, lasts: number, story: PastFault["story"], more?: Partial<PastFault>) => ({
  cluster,
  ago,
  opensAfter: minutes(31),
  lasts,
  story,
  ...more,
});

/** Refloat was not running for this time, which the report shows. */
export const DOWNTIME = { ago: days(4) + hours(6), lasts: hours(5) };

export const PAST_FAULTS: PastFault[] = [
  fault("media/glacier", hours(7), minutes(104), drainHeldBy("media/transcoder"), {
    updates: [
      [6, "demo-on-call", "take"],
      [
        19,
        "demo-on-call",
        "note",
        "The transcoder's budget allows no disruption while it has one replica. Asked media to scale it to two.",
      ],
      [
        70,
        "demo-media-team",
        "note",
        "Scaled to two. The chart's default is one, so this will happen again at the next upgrade.",
      ],
    ],
  }),
  fault("retail/edge-2", hours(11), minutes(44), sickNode("container runtime is down"), {
    updates: [[3, "demo-on-call", "acknowledge"]],
  }),
  fault("data/dunlin", days(1) + hours(2), minutes(58), fillEtcd, {
    updates: [
      [2, "demo-on-call", "take"],
      [
        24,
        "demo-on-call",
        "note",
        "Defragmented all five members and disarmed the alarm. Events from a looping job had filled it.",
      ],
    ],
  }),
  fault("ci/runners-1", days(1) + hours(9), hours(3), exhaustQuota),
  fault("payments/harbor", days(2) + hours(1), minutes(49), crashingApiServer, {
    updates: [
      [1, "demo-on-call", "take"],
      [14, "demo-on-call", "note", "The new audit policy flag names a file that the image lacks. Reverted in Git."],
    ],
  }),
  fault("media/cobalt", days(2) + hours(15), hours(5), drainHeldBy("media/transcoder")),
  fault("factory/press-2", days(3) + hours(3), hours(6), (draft, age) => awaitAddress(draft, 0, age), {
    updates: [[240, "demo-factory-team", "note", "Released four addresses that a removed test cluster still held."]],
  }),
  fault("retail/edge-2", days(3) + hours(8), minutes(38), sickNode("PLEG is not healthy")),
  fault("games/umber", days(3) + hours(20), minutes(72), (draft, age) => addWorker(draft, "node", age)),
  fault("retail/edge-3", DOWNTIME.ago + hours(1), DOWNTIME.lasts + hours(1), loseConnection, { ending: "unwatched" }),
  fault("billing/ledger", days(5) + hours(2), minutes(95), stuckVolume),
  fault("support/willow", days(5) + hours(7), hours(9), (draft, age) =>
    failHelmRelease(draft, "cert-manager", "timed out waiting for the condition", age),
  ),
  fault("platform/core-2", days(5) + hours(19), hours(2), halfRemoveMember, {
    updates: [[9, "demo-on-call", "acknowledge"]],
  }),
  fault("ci/runners-2", days(4) + hours(17), hours(4), exhaustQuota),
  fault("retail/edge-2", days(5) + hours(21), minutes(52), sickNode("PLEG is not healthy")),
];

const version = (field: string, from: string, to: string) => [{ field, from, to }];
const workersTo134 = version("spec.template.spec.version", "v1.33.4", "v1.34.3");
const replicas = (from: number, to: number) => [{ field: "spec.replicas", from: String(from), to: String(to) }];
const withheld = (field: string) => [{ field, valuesWithheld: true }];
const GIT = "argocd-controller";

/** The changes to specs. Some came before a fault above, and some before one that the demo shows now. */
export const PAST_CHANGES: PastChange[] = [
  { cluster: "media/glacier", ago: hours(7) + minutes(5), manager: GIT, of: "deployment", fields: workersTo134 },
  {
    cluster: "media/cobalt",
    ago: days(2) + hours(15) + minutes(5),
    manager: GIT,
    of: "deployment",
    fields: workersTo134,
  },
  {
    cluster: "ci/runners-1",
    ago: days(1) + hours(9) + minutes(1),
    manager: "cluster-autoscaler",
    of: "deployment",
    fields: replicas(10, 14),
  },
  {
    cluster: "payments/harbor",
    ago: days(2) + hours(1) + minutes(9),
    manager: GIT,
    of: "controlPlane",
    fields: withheld("spec.kubeadmConfigSpec.clusterConfiguration.apiServer.extraArgs"),
  },
  {
    cluster: "factory/press-2",
    ago: days(3) + hours(3) + minutes(1),
    manager: "kubectl-edit",
    of: "deployment",
    fields: replicas(4, 5),
  },
  {
    cluster: "billing/orchard",
    ago: days(2) + hours(4) + minutes(2),
    manager: GIT,
    of: "deployment",
    fields: workersTo134,
  },
  { cluster: "media/basalt", ago: minutes(4), manager: GIT, of: "deployment", fields: workersTo134 },
  {
    cluster: "media/lantern",
    ago: minutes(53),
    manager: "cluster-autoscaler",
    of: "deployment",
    fields: replicas(4, 5),
  },
  {
    cluster: "payments/cedar",
    ago: minutes(3),
    manager: GIT,
    of: "controlPlane",
    fields: version("spec.version", "v1.33.4", "v1.34.3"),
  },
  {
    cluster: "platform/core-1",
    ago: minutes(58),
    manager: GIT,
    of: "controlPlane",
    fields: version("spec.version", "v1.32.5", "v1.33.4"),
  },
];

export interface PastUpgrade {
  /** `namespace/name`. */
  cluster: string;
  from: string;
  /** How long before the present it began. */
  ago: number;
  /** The time for each Machine. Without one for the control plane, only the workers were upgraded. */
  pace: { controlPlane?: number; workers: number };
  /** How long the first worker's drain was blocked. */
  stall?: number;
}

/** Each ended at the version that its cluster is built with. The stalls are among the demo's past faults. */
export const PAST_UPGRADES: PastUpgrade[] = [
  {
    cluster: "media/glacier",
    from: "v1.33.4",
    ago: hours(7) + minutes(5),
    pace: { workers: minutes(5) },
    stall: minutes(104),
  },
  {
    cluster: "media/cobalt",
    from: "v1.33.4",
    ago: days(2) + hours(15) + minutes(5),
    pace: { workers: minutes(5) },
    stall: hours(5),
  },
  {
    cluster: "payments/harbor",
    from: "v1.33.4",
    ago: days(3) + hours(5),
    pace: { controlPlane: minutes(7), workers: minutes(4) },
  },
  {
    cluster: "platform/observability",
    from: "v1.32.5",
    ago: days(5) + hours(4),
    pace: { controlPlane: minutes(9), workers: minutes(6) },
  },
  { cluster: "media/basalt", from: "v1.32.5", ago: days(26), pace: { controlPlane: minutes(8), workers: minutes(7) } },
  {
    cluster: "payments/cedar",
    from: "v1.32.5",
    ago: days(31),
    pace: { controlPlane: minutes(7), workers: minutes(4) },
  },
];
