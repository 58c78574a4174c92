import type { Provider } from "./provider";

export const docker: Provider = {
  name: "Docker",
  groups: ["infrastructure.cluster.x-k8s.io"],
  kinds: /^Docker/,
  patterns: { nameBasedProviderID: /^docker:/ },
};
