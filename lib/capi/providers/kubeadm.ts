import { ANNOTATION } from "../names";
import type { Provider } from "./provider";

const ETCD_CONDITIONS = ["EtcdPodHealthy", "EtcdMemberHealthy"];

export const kubeadm: Provider = {
  name: "kubeadm",
  kinds: /^Kubeadm/,
  membership: {
    healthConditions: ["APIServerPodHealthy", "ControllerManagerPodHealthy", "SchedulerPodHealthy", ...ETCD_CONDITIONS],
    etcdConditions: ETCD_CONDITIONS,
    cleanupHook: `${ANNOTATION.preTerminateHook}/kcp-cleanup`,
    removesUnhealthyFirst: true,
    listMembers: "etcdctl member list",
    removeMember: "etcdctl member remove",
  },
};
