import type { Provider } from "./provider";

export const ck8s: Provider = {
  name: "Canonical Kubernetes",
  kinds: /^CK8s/,
  membership: {
    healthConditions: ["AgentHealthy"],
    etcdConditions: [],
    removesUnhealthyFirst: false,
    listMembers: "k8s status",
    removeMember: "k8s remove-node --force",
  },
};
