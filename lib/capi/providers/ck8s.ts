import type { ProviderProfile } from "./provider";

export const ck8s: ProviderProfile = {
  name: "Canonical Kubernetes",
  groups: ["controlplane.cluster.x-k8s.io", "bootstrap.cluster.x-k8s.io"],
  kinds: /^CK8s/,
  conditions: { serving: ["AgentHealthy"] },
  components: { AgentHealthy: "the agent" },
  certificates: { renewCommand: "k8s refresh-certs --expires-in 1y" },
  membership: {
    healthConditions: ["AgentHealthy"],
    removesUnhealthyFirst: false,
    // The plain output shows addresses, and no names.
    listMembers: "k8s status --output-format yaml",
    removeMember: (name) => `k8s remove-node --force ${name}`,
  },
};
