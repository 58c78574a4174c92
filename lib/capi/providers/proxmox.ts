import { hasReason } from "@/lib/kube/conditions";
import { INFRASTRUCTURE_GROUP } from "../names";
import { hasFalseCondition, type ProviderProfile } from "./provider";

export const proxmox: ProviderProfile = {
  name: "Proxmox",
  groups: [INFRASTRUCTURE_GROUP],
  kinds: /^Proxmox/,
  retries: /^(CloningFailed|ProxmoxUnreachable)$/,
  hasFinalError: (object) => hasFalseCondition(object, hasReason("VMProvisionFailed")),
  advice: {
    serverStalled:
      "Read the task log in Proxmox. Once the VM exists, the provider waits for the QEMU guest agent and then for cloud-init, so the template needs both.",
  },
};
