import { SECRET } from "@/lib/kube/kinds";
import { INFRASTRUCTURE_GROUP } from "../names";
import type { ProviderProfile } from "./provider";

const HOSTED_CLUSTER = { group: "k0smotron.io", kind: "Cluster" };

const k0s: ProviderProfile = {
  name: "k0s",
  groups: ["controlplane.cluster.x-k8s.io", "bootstrap.cluster.x-k8s.io"],
  kinds: /^K0s(Control|Worker)/,
  followsCoreVersions: true,
  advice: { joinLog: "cloud-init's log and the journal of k0scontroller or k0sworker on the server" },
};

const hosted: ProviderProfile = {
  name: "k0smotron",
  groups: ["controlplane.cluster.x-k8s.io", HOSTED_CLUSTER.group],
  kinds: /^(K0smotron|Cluster$)/,
  followsCoreVersions: true,
  retries: true,
  keepFields: ["kineDataSourceSecretName", "storage.kine.dataSourceSecretName"],
  referenceKinds: { kubeconfigRef: SECRET, kineDataSourceSecretName: SECRET, "kine.dataSourceSecretName": SECRET },
  // The hosted control plane may run in another cluster, and its volumes with it.
  isOptionalReference: (path) => /\.(persistentVolumeClaim|manifests|mounts)\./.test(path),
  ownedKinds: ({ kind }) => (kind === "K0smotronControlPlane" ? [HOSTED_CLUSTER] : []),
  advice: {
    infrastructureStalled:
      "Read the Pods of the cluster's kmc- StatefulSets. They need volumes for etcd, and their Service needs an address.",
  },
};

const remote: ProviderProfile = {
  name: "k0smotron",
  groups: [INFRASTRUCTURE_GROUP],
  kinds: /^Remote(Cluster|Machine)/,
  followsCoreVersions: true,
  retries: true,
  // It writes the error of each pass into the failure fields, and clears them on the next.
  errorFields: ["status.failureMessage", "status.deprecated.v1beta1.failureMessage"],
  referenceKinds: { sshKeyRef: SECRET },
  isOptionalReference: (path) => path.startsWith("spec.provisionJob."),
};

export const k0smotron = [k0s, hosted, remote];
