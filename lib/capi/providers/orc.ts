import { textAt } from "@/lib/kube/fields";
import type { ProviderProfile } from "./provider";

export const orc: ProviderProfile = {
  name: "OpenStack Resource Controller",
  groups: ["openstack.k-orc.cloud"],
  kinds: /./,
  keepFields: ["managementPolicy", "managedOptions.onDelete"],
  readReference(path, value, { kind, namespace }) {
    const name = kind === "Image" && path === "spec.cloudCredentialsRef" ? textAt(value, "secretName") : undefined;
    return name === undefined ? undefined : { group: "", kind: "Secret", namespace, name };
  },
  // ORC ignores both the paused and the delete-for-move annotation.
  detachStep: (object) =>
    textAt(object, "spec.managementPolicy") !== "unmanaged" &&
    textAt(object, "spec.managedOptions.onDelete") !== "detach"
      ? {
          description: "set spec.managedOptions.onDelete to detach",
          patch: { spec: { managedOptions: { onDelete: "detach" } } },
        }
      : undefined,
};
