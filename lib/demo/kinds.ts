export type Generation = "v1beta1" | "v1beta2";

/** The three shapes of status: v1beta1 conditions alone, v1beta1 with v1beta2 beside, and the reverse. */
export const RELEASES = ["v1.6", "v1.10", "v1.13"] as const;
export type Release = (typeof RELEASES)[number];

export const generationOf = (release: Release): Generation => (release === "v1.13" ? "v1beta2" : "v1beta1");

interface KindSet {
  /** The value of the provider label. Absent for what clusterctl did not install. */
  provider?: string;
  group: string;
  /** The API version. Absent for kinds that follow the API generation of Cluster API itself. */
  version?: string;
  kinds: string[];
  clusterScoped?: boolean;
}

const CORE = "cluster.x-k8s.io";
const INFRASTRUCTURE = `infrastructure.${CORE}`;
const withTemplates = (...kinds: string[]) => kinds.flatMap((kind) => [kind, `${kind}Template`]);

export const KIND_SETS: KindSet[] = [
  {
    provider: "cluster-api",
    group: CORE,
    kinds: [
      "Cluster",
      "ClusterClass",
      "Machine",
      "MachineSet",
      "MachineDeployment",
      "MachinePool",
      "MachineHealthCheck",
      "MachineDrainRule",
    ],
  },
  { provider: "cluster-api", group: `clusterctl.${CORE}`, version: "v1alpha3", kinds: ["Provider"] },
  { provider: "cluster-api", group: `addons.${CORE}`, kinds: ["ClusterResourceSet", "ClusterResourceSetBinding"] },
  { provider: "cluster-api", group: `ipam.${CORE}`, kinds: ["IPAddressClaim"] },
  { provider: "ipam-in-cluster", group: `ipam.${CORE}`, version: "v1alpha2", kinds: ["InClusterIPPool"] },
  {
    provider: "addon-helm",
    group: `addons.${CORE}`,
    version: "v1alpha1",
    kinds: ["HelmChartProxy", "HelmReleaseProxy"],
  },
  { provider: "bootstrap-kubeadm", group: `bootstrap.${CORE}`, kinds: withTemplates("KubeadmConfig") },
  { provider: "control-plane-kubeadm", group: `controlplane.${CORE}`, kinds: ["KubeadmControlPlane"] },
  { provider: "bootstrap-ck8s", group: `bootstrap.${CORE}`, version: "v1beta2", kinds: withTemplates("CK8sConfig") },
  { provider: "control-plane-ck8s", group: `controlplane.${CORE}`, version: "v1beta2", kinds: ["CK8sControlPlane"] },
  {
    provider: "infrastructure-openstack",
    group: INFRASTRUCTURE,
    version: "v1beta1",
    kinds: ["OpenStackCluster", ...withTemplates("OpenStackMachine")],
  },
  { provider: "infrastructure-openstack", group: INFRASTRUCTURE, version: "v1alpha1", kinds: ["OpenStackServer"] },
  {
    provider: "infrastructure-aws",
    group: INFRASTRUCTURE,
    version: "v1beta2",
    kinds: ["AWSCluster", "AWSManagedCluster", "AWSMachinePool", ...withTemplates("AWSMachine")],
  },
  {
    provider: "infrastructure-aws",
    group: INFRASTRUCTURE,
    version: "v1beta2",
    kinds: ["AWSClusterControllerIdentity"],
    clusterScoped: true,
  },
  {
    provider: "infrastructure-aws",
    group: `controlplane.${CORE}`,
    version: "v1beta2",
    kinds: ["AWSManagedControlPlane"],
  },
  ...["Azure", "VSphere"].map((prefix) => ({
    provider: `infrastructure-${prefix.toLowerCase()}`,
    group: INFRASTRUCTURE,
    version: "v1beta1",
    kinds: [`${prefix}Cluster`, ...withTemplates(`${prefix}Machine`)],
  })),
  { group: "openstack.k-orc.cloud", version: "v1alpha1", kinds: ["Image"] },
];

const setOf = (kind: string) => KIND_SETS.find(({ kinds }) => kinds.includes(kind));

/** A kind that is not listed belongs to some other infrastructure provider. */
export function apiVersionOf(kind: string, generation: Generation): string {
  if (kind === "Secret" || kind === "ConfigMap") return "v1";
  const { group, version } = setOf(kind) ?? { group: INFRASTRUCTURE, version: "v1beta1" };
  return `${group}/${version ?? generation}`;
}

/** Whether a kind moved its conditions along with Cluster API. The providers here kept the v1beta1 kind. */
export const followsCore = (kind: string): boolean => setOf(kind) !== undefined && setOf(kind)?.version === undefined;
