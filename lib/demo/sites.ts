// The demo's management clusters, and what has happened in them.
import { days, hours, minutes } from "@/lib/kube/time";
import type { ClusterDraft, ClusterOptions } from "./cluster-draft";
import { failHelmRelease } from "./incidents/addons";
import { awaitAddress } from "./incidents/addresses";
import {
  expireCertificates,
  halfRemoveMember,
  holdAtCleanupHook,
  upgradeControlPlane,
} from "./incidents/control-plane";
import { blockDrain, hangOnLogShipper } from "./incidents/deletion";
import { leaveStaleFailure, loseServer } from "./incidents/failures";
import { shortCircuit } from "./incidents/health-checks";
import { bootFromImage, interruptMove } from "./incidents/moves";
import { pauseCluster } from "./incidents/pause";
import { exhaustQuota, reportError } from "./incidents/provisioning";
import { claimVersion, hookWorkers } from "./incidents/upgrades";
import { addPool, upgradeWorkers } from "./incidents/workers";
import type { Release } from "./kinds";
import type { ProviderDraft, ProviderLabel } from "./provider";

interface DemoCluster extends Partial<ClusterOptions> {
  /** What has happened to it. */
  story?: (draft: ClusterDraft) => unknown;
  /** Set for a cluster in the middle of a healthy change, which is built anew now and then so that it never looks stuck. */
  moving?: boolean;
  movedTo?: { site: string; copy: (source: ClusterDraft) => ClusterDraft };
}

interface Site {
  name: string;
  release: Release;
  defaults: Partial<ClusterOptions>;
  /** The providers, each with what has happened to it, if anything. */
  providers: Partial<Record<ProviderLabel, ((draft: ProviderDraft) => unknown) | null>>;
  /** The clusters, by `namespace/name`. */
  clusters: Record<string, DemoCluster>;
}

const ck8s = { controlPlane: "CK8s", version: "v1.32.5" } as const;

const GIT = "argocd-controller";

const KUBEADM = { "cluster-api": null, "bootstrap-kubeadm": null, "control-plane-kubeadm": null };

export const SITES: Site[] = [
  {
    name: "eu-west",
    release: "v1.10",
    defaults: { version: "v1.32.5" },
    providers: { ...KUBEADM, "bootstrap-ck8s": null, "control-plane-ck8s": null, "infrastructure-openstack": null },
    clusters: {
      "platform/core-1": { ...ck8s, workers: 6, age: days(84), story: (draft) => halfRemoveMember(draft, minutes(47)) },
      "platform/core-2": { ...ck8s, workers: 6, age: days(84) },
      "platform/registry": { workers: 3, age: days(210), story: bootFromImage },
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
      "research/juniper": { members: 1, age: days(3), story: (draft) => hangOnLogShipper(draft, minutes(38)) },
    },
  },
  {
    name: "eu-north",
    release: "v1.13",
    defaults: {},
    providers: {
      ...KUBEADM,
      "infrastructure-openstack": null,
      "infrastructure-aws": (draft) => draft.convert("AWSClusterControllerIdentity", ["v1beta1", "v1beta2"]),
      "infrastructure-vsphere": null,
      "ipam-in-cluster": null,
    },
    clusters: {
      "billing/orchard": {
        workers: 4,
        story(draft) {
          upgradeWorkers(draft, days(2) + hours(4));
          claimVersion(draft, draft.deployment, GIT, days(2) + hours(4) + minutes(2));
          blockDrain(draft, draft.worker(), days(2) + hours(4));
        },
      },
      "billing/ledger": { workers: 3, age: days(150) },
      "billing/invoices": { age: days(150) },
      "media/basalt": {
        workers: 12,
        moving: true,
        story(draft) {
          upgradeWorkers(draft, minutes(3));
          claimVersion(draft, draft.deployment, GIT, minutes(4));
        },
      },
      "media/lantern": { workers: 4, story: (draft) => exhaustQuota(draft, minutes(52)) },
      "media/glacier": { workers: 6, version: "v1.34.3" },
      "media/cobalt": { workers: 5, version: "v1.34.3", age: days(17) },
      "data/dunlin": { members: 5, workers: 9 },
      "data/kestrel": {
        workers: 3,
        story: (draft) => leaveStaleFailure(draft, "failed to find load balancer network"),
      },
      "data/heather": { workers: 4, age: days(344), story: (draft) => expireCertificates(draft, days(21)) },
      "data/marble": { workers: 3, version: "v1.34.3", story: (draft) => shortCircuit(draft, hours(3)) },
      "sandbox/birch": {
        members: 1,
        age: days(2),
        story(draft) {
          const message = "Failed to reconcile security groups: got 409 instead of 201: SecurityGroupRuleExists";
          reportError(
            draft,
            draft.infrastructure,
            "SecurityGroupsReady=False/SecurityGroupCreateFailed",
            message,
            hours(6),
          );
        },
      },
      "logistics/edge-7": {
        infrastructure: "AWS",
        movedTo: { site: "us-east", copy: (source) => interruptMove(source, "deleting", minutes(185)) },
      },
      "factory/press-1": { infrastructure: "VSphere", workers: 4, story: (draft) => awaitAddress(draft, 0, hours(2)) },
      "factory/press-2": { infrastructure: "VSphere", workers: 4, age: days(190) },
      "sandbox/larch": {
        members: 1,
        age: days(6),
        version: "v1.34.3",
        story: (draft) => hangOnLogShipper(draft, minutes(37)),
      },
      "sandbox/sparrow": {
        members: 1,
        age: days(1),
        version: "v1.34.3",
        story: (draft) => hangOnLogShipper(draft, minutes(36)),
      },
    },
  },
  {
    name: "us-east",
    release: "v1.13",
    defaults: { infrastructure: "AWS" },
    providers: {
      ...KUBEADM,
      "addon-helm": null,
      "infrastructure-aws": null,
      "infrastructure-azure": null,
      "infrastructure-openstack"(draft) {
        draft.convert("OpenStackCluster");
        draft.scaleToZero();
      },
    },
    clusters: {
      "payments/cedar": {
        workers: 6,
        moving: true,
        story(draft) {
          upgradeControlPlane(draft, minutes(2));
          claimVersion(draft, draft.controlPlane, GIT, minutes(3));
        },
      },
      "payments/harbor": { workers: 6, version: "v1.34.3" },
      "payments/vault": { members: 5, workers: 3, age: days(240), story: hookWorkers },
      "search/ginkgo": { controlPlane: "AWSManaged", workers: 10, version: "v1.34.3" },
      "search/delta": { controlPlane: "AWSManaged", workers: 4, version: "v1.34.3" },
      "search/prairie": { workers: 3, story: (draft) => addPool(draft, { instances: 4, ago: days(12) }) },
      "search/thistle": { workers: 3, age: days(75) },
      "games/ember": { infrastructure: "OpenStack", workers: 8 },
      "games/quarry": { infrastructure: "OpenStack", workers: 8, age: days(28) },
      "games/meadow": { infrastructure: "OpenStack", workers: 4, age: days(28) },
      "games/umber": { workers: 2, version: "v1.32.5" },
      "support/aspen": {
        infrastructure: "Azure",
        workers: 3,
        story(draft) {
          const message = 'chart "ingress-nginx" version "4.21.0" not found in the repository';
          failHelmRelease(draft, "ingress-nginx", message, minutes(70));
        },
      },
      "support/willow": { infrastructure: "Azure", workers: 3, age: days(33) },
      "ci/runners-1": {
        members: 1,
        workers: 10,
        age: days(5),
        version: "v1.34.3",
        story: (draft) => hangOnLogShipper(draft, minutes(34)),
      },
      "ci/runners-2": {
        members: 1,
        workers: 10,
        age: days(5),
        version: "v1.34.3",
        story: (draft) => hangOnLogShipper(draft, minutes(33)),
      },
    },
  },
];
