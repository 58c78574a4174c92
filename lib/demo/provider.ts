import { days, minutes } from "@/lib/kube/time";
import { NOW } from "./cluster";
import { crdsFor, pluralOf } from "./crds";
import { Drafts, set, type Draft, type Placement } from "./draft";
import type { Release } from "./kinds";

const CORE_VERSIONS: Record<Release, string> = { "v1.6": "v1.6.3", "v1.10": "v1.10.2", "v1.13": "v1.13.4" };

/** By provider label: the prefix of its objects' names, and its version where that is not the core's. */
const PROVIDERS = {
  "cluster-api": ["capi"],
  "bootstrap-kubeadm": ["capi-kubeadm-bootstrap"],
  "control-plane-kubeadm": ["capi-kubeadm-control-plane"],
  "bootstrap-ck8s": ["cabpck-bootstrap", "v0.6.1"],
  "control-plane-ck8s": ["cacpck", "v0.6.1"],
  "infrastructure-openstack": ["capo", "v0.12.3"],
  "infrastructure-aws": ["capa", "v2.11.1"],
  "infrastructure-azure": ["capz", "v1.21.1"],
  "infrastructure-vsphere": ["capv", "v1.14.0"],
  "ipam-in-cluster": ["capi-ipam-in-cluster", "v1.0.3"],
  "addon-helm": ["caaph", "v0.4.1"],
} as const;

export type ProviderLabel = keyof typeof PROVIDERS;

const TYPES: Record<string, string> = {
  addon: "AddonProvider",
  ipam: "IPAMProvider",
  bootstrap: "BootstrapProvider",
  control: "ControlPlaneProvider",
  infrastructure: "InfrastructureProvider",
};
const AGE = days(60);

/** A running provider, as `clusterctl init` installs it. */
export class ProviderDraft extends Drafts {
  readonly inventory: Draft;
  readonly deployment: Draft;
  readonly pod: Draft;
  readonly service: Draft;
  readonly endpoints: Draft;
  readonly lease: Draft;

  constructor(
    readonly name: ProviderLabel,
    placement: Placement,
  ) {
    super(placement);
    const [prefix, version = CORE_VERSIONS[placement.release]] = PROVIDERS[name];
    const labels = { "cluster.x-k8s.io/provider": name };
    const add = (apiVersion: string, kind: string, objectName: string, fields: object) =>
      this.add(
        kind,
        objectName,
        { age: AGE },
        { apiVersion, "metadata.labels": { ...labels, "clusterctl.cluster.x-k8s.io": "" }, ...fields },
      );
    const podName = `${prefix}-controller-manager-7c9d6-x2lqp`;
    const containers = () => [
      { name: "manager", image: `registry.example.com/${prefix}-controller:${version}`, args: ["--leader-elect"] },
    ];

    const type = TYPES[name.split("-")[0] ?? ""] ?? "CoreProvider";
    this.inventory = add("clusterctl.cluster.x-k8s.io/v1alpha3", "Provider", name, {
      providerName: name.replace(/^(addon|bootstrap|control-plane|infrastructure|ipam)-/, ""),
      type,
      version,
    });
    this.deployment = add("apps/v1", "Deployment", `${prefix}-controller-manager`, {
      spec: {
        replicas: 1,
        selector: { matchLabels: labels },
        template: { metadata: { labels }, spec: { containers: containers() } },
      },
      status: { replicas: 1, readyReplicas: 1, availableReplicas: 1 },
    });
    this.pod = add("v1", "Pod", podName, { spec: { containers: containers() }, status: { phase: "Running" } });
    this.service = add("v1", "Service", `${prefix}-webhook-service`, {
      spec: { selector: labels, ports: [{ port: 443 }] },
    });
    this.endpoints = add("discovery.k8s.io/v1", "EndpointSlice", `${prefix}-webhook-service-k2v7d`, {
      "metadata.labels": { "kubernetes.io/service-name": this.service.metadata.name },
      addressType: "IPv4",
      endpoints: [{ addresses: ["192.0.2.10"], conditions: { ready: true } }],
    });
    this.lease = add("coordination.k8s.io/v1", "Lease", `controller-leader-election-${prefix}`, {
      spec: { holderIdentity: `${podName}_1`, leaseDurationSeconds: 15 },
    });
    this.renewLease(0);
  }

  renewLease(ago: number): void {
    set(this.lease, { "spec.renewTime": this.ago(ago).replace("Z", ".000000Z") });
  }

  /** Gives one of its CRDs a conversion webhook, and an older version in which objects may still be stored. */
  convert(kind: string, storedVersions: string[] = []): Draft {
    const crd = crdsFor(this.generation).find(({ metadata }) => metadata.name.startsWith(`${pluralOf(kind)}.`));
    if (!crd) throw new Error(`There is no CRD for ${kind}`);
    const service = { namespace: this.placement.namespace, name: this.service.metadata.name };
    this.objects.push(crd);
    return set(crd, {
      "metadata.creationTimestamp": this.ago(AGE),
      "spec.conversion": {
        strategy: "Webhook",
        webhook: { conversionReviewVersions: ["v1"], clientConfig: { service } },
      },
      "status.storedVersions": storedVersions,
    });
  }

  /** The first thing that `clusterctl upgrade` does. */
  scaleToZero(ago = minutes(72)): void {
    set(this.deployment, { "spec.replicas": 0, status: {} });
    set(this.endpoints, { endpoints: [] });
    this.remove(this.pod);
    this.renewLease(ago);
  }

  crash(ago: number): void {
    const unavailable = { type: "Available", status: "False", lastTransitionTime: this.ago(ago) };
    const container = {
      name: "manager",
      state: { waiting: { reason: "CrashLoopBackOff" } },
      lastState: { terminated: { reason: "OOMKilled" } },
    };
    set(this.deployment, { status: { replicas: 1, conditions: [unavailable] } });
    set(this.pod, { "status.containerStatuses": [container] });
    set(this.endpoints, { endpoints: [{ addresses: ["192.0.2.10"], conditions: { ready: false } }] });
  }
}

export const buildProvider = (name: ProviderLabel, placement: Partial<Placement> = {}): ProviderDraft =>
  new ProviderDraft(name, {
    release: "v1.13",
    now: NOW,
    site: "",
    namespace: `${PROVIDERS[name][0]}-system`,
    ...placement,
  });
