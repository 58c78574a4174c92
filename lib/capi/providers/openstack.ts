import { textAt } from "@/lib/kube/fields";
import { INFRASTRUCTURE_GROUP } from "../names";
import type { ProviderProfile } from "./provider";

export const openstack: ProviderProfile = {
  name: "OpenStack",
  groups: [INFRASTRUCTURE_GROUP],
  kinds: /^OpenStack/,
  conditions: { serverReady: ["InstanceReady"] },
  // Two controllers that race create a resource twice, and every later look-up by name fails with this.
  patterns: { conflictMessage: /more than one .* found named/i },
  createsBelow: { OpenStackMachine: { group: INFRASTRUCTURE_GROUP, kind: "OpenStackServer" } },
  retries: true,
  neverClearsFailureOf: ["OpenStackMachine"],
  readReference(path, value, { namespace }) {
    const name = textAt(value, "name");
    if (!name) return undefined;
    if (path.endsWith(".imageRef")) return { group: "openstack.k-orc.cloud", kind: "Image", namespace, name };
    if (path.endsWith(".identityRef") && textAt(value, "type") === "ClusterIdentity") {
      return { group: INFRASTRUCTURE_GROUP, kind: "OpenStackClusterIdentity", namespace: "", name };
    }
    if (path.endsWith(".identityRef") || path === "spec.secretRef") {
      return { group: "", kind: "Secret", namespace: textAt(value, "namespace") ?? namespace, name };
    }
    return undefined;
  },
  advice: {
    conflict:
      "It does not mean that the work is done, and retrying will not help. There are two known causes. Either the spec repeats a rule, or a built-in one, under another description: check spec.managedSecurityGroups. Or two controllers race: look for a second installation of the provider, and for a copy of this cluster in another management cluster.",
    serverStalled:
      "Read the infrastructure provider's log for this object. Check that the image, flavor and networks that it names exist, and that a host or capacity is free.",
    infrastructureStalled:
      "Read the provider's log for this object: some errors, such as a security group rule that already exists, appear nowhere else.",
  },
};
