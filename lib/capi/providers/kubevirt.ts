import { INFRASTRUCTURE_GROUP } from "../names";
import type { ProviderProfile } from "./provider";

export const kubevirt: ProviderProfile = {
  name: "KubeVirt",
  groups: [INFRASTRUCTURE_GROUP],
  kinds: /^Kubevirt/,
  conditions: { informational: ["VMLiveMigratable"] },
  retries: true,
  // The VM's references are read in the cluster that hosts it.
  isOptionalReference: (path) => path.includes(".virtualMachineTemplate."),
  refreshesErrorsOf: ["KubevirtMachine"],
  // Every VM reports this, with the reason BootstrapFailed, until cloud-init has finished.
  isWait: ({ message }) => message === "VM not bootstrapped yet",
  advice: {
    serverStalled:
      "Read the VirtualMachine, its DataVolumes and its launcher Pod in the cluster that hosts them. If the VM runs, read cloud-init's log on it, and check that the provider can reach it by SSH.",
  },
};
