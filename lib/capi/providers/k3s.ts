import type { ProviderProfile } from "./provider";

export const k3s: ProviderProfile = {
  name: "k3s",
  groups: ["controlplane.cluster.x-k8s.io", "bootstrap.cluster.x-k8s.io"],
  kinds: /^KThrees/,
  conditions: { serving: ["AgentHealthy"] },
  components: { AgentHealthy: "the agent" },
  advice: { joinLog: "cloud-init's log and the journal of k3s or k3s-agent on the server" },
};
