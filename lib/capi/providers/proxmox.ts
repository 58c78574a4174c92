import { listAt, textAt } from "@/lib/kube/fields";
import { INFRASTRUCTURE_GROUP } from "../names";
import type { ProviderProfile } from "./provider";

export const proxmox: ProviderProfile = {
  name: "Proxmox",
  groups: [INFRASTRUCTURE_GROUP],
  kinds: /^Proxmox/,
  hasFinalError: (object) =>
    listAt(object, "status.conditions").some((condition) => textAt(condition, "reason") === "VMProvisionFailed"),
};
