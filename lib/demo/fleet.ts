import { days, hours, minutes } from "@/lib/kube/time";
import { buildCluster, type ClusterDraft, type ClusterOptions } from "./cluster";
import { crdsFor } from "./crds";
import type { Draft } from "./draft";
import { halfRemoveMember, holdAtCleanupHook, upgradeControlPlane } from "./incidents/control-plane";
import { blockDrain } from "./incidents/deletion";
import { failInfrastructure, leaveStaleFailure, loseServer } from "./incidents/failures";
import { pauseCluster } from "./incidents/pause";
import { upgradeWorkers } from "./incidents/workers";
import { generationOf, type Release } from "./kinds";

interface DemoCluster extends Partial<ClusterOptions> {
  /** What has happened to it. */
  story?: (draft: ClusterDraft) => unknown;
  /** It is in the middle of a healthy change, so it is built anew now and then, lest it come to look stuck. */
  moving?: boolean;
}

interface Site {
  name: string;
  release: Release;
  defaults: Partial<ClusterOptions>;
  /** By `namespace/name`. */
  clusters: Record<string, DemoCluster>;
}

const ck8s = { controlPlane: "CK8s", version: "v1.32.5" } as const;

const SITES: Site[] = [
  {
    name: "eu-west",
    release: "v1.10",
    defaults: { version: "v1.32.5" },
    clusters: {
      "platform/core-1": { ...ck8s, workers: 6, age: days(84), story: (draft) => halfRemoveMember(draft, minutes(47)) },
      "platform/core-2": { ...ck8s, workers: 6, age: days(84) },
      "platform/registry": { workers: 3, age: days(210) },
      "platform/observability": { workers: 8, version: "v1.33.4" },
      "retail/edge-1": { age: days(9), story: leaveStaleFailure },
      "retail/edge-2": { age: days(120) },
      "retail/edge-3": { age: days(120) },
      "retail/edge-4": { workers: 3, story: (draft) => loseServer(draft, draft.worker(), minutes(95)) },
      "retail/edge-5": { age: days(61) },
      "retail/shop": { workers: 5, story: (draft) => holdAtCleanupHook(draft, minutes(78)) },
      "research/yarrow": {
        members: 1,
        version: "v1.31.9",
        story: (draft) => pauseCluster(draft, days(9), "velero-server"),
      },
      "research/sorrel": { members: 1, workers: 4, version: "v1.31.9" },
      "research/juniper": { members: 1, age: days(3) },
    },
  },
  {
    name: "eu-north",
    release: "v1.13",
    defaults: {},
    clusters: {
      "billing/orchard": {
        workers: 4,
        story(draft) {
          upgradeWorkers(draft, days(2) + hours(4));
          blockDrain(draft, draft.worker(), days(2) + hours(4));
        },
      },
      "billing/ledger": { workers: 3, age: days(150) },
      "billing/invoices": { age: days(150) },
      "media/basalt": { workers: 12, moving: true, story: (draft) => upgradeWorkers(draft, minutes(3)) },
      "media/lantern": { workers: 4 },
      "media/glacier": { workers: 6, version: "v1.34.3" },
      "media/cobalt": { workers: 5, version: "v1.34.3", age: days(17) },
      "data/dunlin": { members: 5, workers: 9 },
      "data/kestrel": {
        workers: 3,
        story: (draft) => leaveStaleFailure(draft, "failed to find load balancer network"),
      },
      "data/heather": { workers: 4, age: days(300) },
      "data/marble": { workers: 3, version: "v1.34.3" },
      "sandbox/birch": { members: 1, age: days(2), story: (draft) => failInfrastructure(draft) },
      "sandbox/larch": { members: 1, age: days(6), version: "v1.34.3" },
      "sandbox/sparrow": { members: 1, age: days(1), version: "v1.34.3" },
    },
  },
  {
    name: "us-east",
    release: "v1.13",
    defaults: { infrastructure: "AWS" },
    clusters: {
      "payments/cedar": { workers: 6, moving: true, story: (draft) => upgradeControlPlane(draft, minutes(2)) },
      "payments/harbor": { workers: 6, version: "v1.34.3" },
      "payments/vault": { members: 5, workers: 3, age: days(240) },
      "search/ginkgo": { controlPlane: "AWSManaged", workers: 10, version: "v1.34.3" },
      "search/delta": { controlPlane: "AWSManaged", workers: 4, version: "v1.34.3" },
      "search/prairie": { workers: 7 },
      "search/thistle": { workers: 3, age: days(75) },
      "games/ember": { workers: 8 },
      "games/quarry": { workers: 8, age: days(28) },
      "games/meadow": { workers: 4, age: days(28) },
      "games/umber": { workers: 2, version: "v1.32.5" },
      "ci/runners-1": { members: 1, workers: 10, age: days(5), version: "v1.34.3" },
      "ci/runners-2": { members: 1, workers: 10, age: days(5), version: "v1.34.3" },
    },
  },
];

export interface DemoSite {
  name: string;
  objects: Draft[];
  /** Those of `objects` that belong to a cluster in the middle of a healthy change. */
  moving: Draft[];
}

export function demoFleet(now: number): DemoSite[] {
  return SITES.map(({ name: site, release, defaults, clusters }) => {
    const built = Object.entries(clusters).map(([id, { story, moving, ...options }]) => {
      const [namespace, name] = id.split("/");
      const draft = buildCluster({ site, release, now, namespace, name, ...defaults, ...options });
      story?.(draft);
      return { objects: draft.objects, moving };
    });
    return {
      name: site,
      objects: [...crdsFor(generationOf(release)), ...built.flatMap(({ objects }) => objects)],
      moving: built.flatMap(({ objects, moving }) => (moving ? objects : [])),
    };
  });
}
