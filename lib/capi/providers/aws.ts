import type { ProviderProfile } from "./provider";

export const aws: ProviderProfile = {
  name: "AWS",
  groups: ["infrastructure.cluster.x-k8s.io", "controlplane.cluster.x-k8s.io"],
  kinds: /^AWS/,
  // It never starts an instance that was stopped.
  retries: /Failed$/,
  patterns: { updatingReason: /^InstanceRefresh/ },
};
