import { ANNOTATION } from "../names";
import type { ProviderProfile } from "./provider";

const EXTERNAL_ETCD = "kubeadmConfigSpec.clusterConfiguration.etcd.external.endpoints";

const components = {
  APIServerPodHealthy: "the API server",
  ControllerManagerPodHealthy: "the controller manager",
  SchedulerPodHealthy: "the scheduler",
  EtcdPodHealthy: "etcd",
};

export const kubeadm: ProviderProfile = {
  name: "kubeadm",
  groups: ["controlplane.cluster.x-k8s.io", "bootstrap.cluster.x-k8s.io"],
  kinds: /^Kubeadm/,
  followsCoreVersions: true,
  sameMinorCheck: "KubeadmVersionSkew",
  components,
  staticPods: {
    APIServerPodHealthy: "kube-apiserver",
    ControllerManagerPodHealthy: "kube-controller-manager",
    SchedulerPodHealthy: "kube-scheduler",
    EtcdPodHealthy: "etcd",
  },
  conditions: {
    serving: ["APIServerPodHealthy", "EtcdMemberHealthy"],
    etcdMember: ["EtcdMemberHealthy"],
    etcdPod: ["EtcdPodHealthy"],
    controlPlane: ["EtcdClusterHealthy", "ControlPlaneComponentsHealthy"],
  },
  patterns: {
    podStartingReason: /^(Pod)?Provisioning$/,
    inspectionFailedReason: /^(Member)?InspectionFailed$/,
    missingMemberMessage: /missing etcd member/i,
  },
  keepFields: [EXTERNAL_ETCD, "rollout.before.certificatesExpiryDays", "rolloutBefore.certificatesExpiryDays"],
  certificates: { renewCommand: "kubeadm certs renew all", renewalField: "certificatesExpiryDays" },
  membership: {
    healthConditions: [...Object.keys(components), "EtcdMemberHealthy"],
    externalEtcdPath: `spec.${EXTERNAL_ETCD}`,
    cleanupHook: `${ANNOTATION.preTerminateHook}/kcp-cleanup`,
    removesUnhealthyFirst: true,
    listMembers: "etcdctl member list",
    removeMember: () => "etcdctl member remove ID",
    showLeader: "etcdctl endpoint status --cluster",
  },
};
