import type { ProviderProfile } from "./provider";

export const kamaji: ProviderProfile = {
  name: "Kamaji",
  groups: ["controlplane.cluster.x-k8s.io"],
  kinds: /^Kamaji/,
  retries: true,
  // The Pods may run in another cluster, where their references are read.
  isOptionalReference: (path) => path.includes(".deployment."),
  // Its reasons are the wrong way round: a wait is Failed, and an error is Pending.
  isWait: ({ message = "" }) => message.endsWith("enqueue back") && !message.includes("in NotReady status"),
  advice: {
    infrastructureStalled:
      "Read the TenantControlPlane of the same name, and Kamaji's own log. It needs an address for its Service, a DataStore that answers, and room for its Pods.",
  },
};
