import type { ProviderProfile } from "./provider";

export const docker: ProviderProfile = {
  name: "Docker",
  groups: ["infrastructure.cluster.x-k8s.io"],
  kinds: /^Docker/,
  patterns: { nameBasedProviderID: /^docker:/ },
};
