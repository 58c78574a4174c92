import { textAt, valueAt } from "@/lib/kube/fields";
import { SECRET } from "@/lib/kube/kinds";
import { INFRASTRUCTURE_GROUP } from "../names";
import type { ProviderProfile } from "./provider";
import type { KubeObject } from "@/lib/kube/object";

/** Up to v0.13 no condition tells of this step, but each step adds to the status: network, router, then groups. */
function lacksSecurityGroups(object: KubeObject): boolean {
  const has = (path: string) => valueAt(object, path) !== undefined;
  const awaitsRouter = has("spec.managedSubnets") && has("status.externalNetwork") && !has("status.router");
  const hasNetwork = has("status.network.subnets") && !awaitsRouter;
  return has("spec.managedSecurityGroups") && hasNetwork && !has("status.controlPlaneSecurityGroup");
}

export const openstack: ProviderProfile = {
  name: "OpenStack",
  groups: [INFRASTRUCTURE_GROUP],
  kinds: /^OpenStack/,
  conditions: { serverReady: ["InstanceReady"] },
  // Two controllers that race create a resource twice, and every later look-up by name fails with this.
  patterns: { conflictMessage: /more than one .{1,60} found named/i },
  createsBelow: { OpenStackMachine: { group: INFRASTRUCTURE_GROUP, kind: "OpenStackServer" } },
  retries: true,
  neverClearsFailureOf: ["OpenStackMachine"],
  clearsFailureLateOf: ["OpenStackCluster"],
  // The CRD gives the first of these a default, so it shows whether the groups are managed.
  keepFields: ["managedSecurityGroups.allowAllInClusterTraffic", "managedSubnets.cidr"],
  stalledStep(object) {
    if (object.kind !== "OpenStackCluster" || !lacksSecurityGroups(object)) return undefined;
    return {
      detail: "Its status has a network, but not the security groups that come next",
      advice:
        "Check spec.managedSecurityGroups for a rule that repeats another, or a built-in one such as that for port 6443, under another description. Check the quota of security groups and rules too. The provider writes such an error only to its log.",
    };
  },
  referenceKinds: { userDataRef: SECRET, imageRef: { group: "openstack.k-orc.cloud", kind: "Image" } },
  readReference(path, value, { namespace }) {
    const name = textAt(value, "name");
    if (!name) return undefined;
    if (path.endsWith(".identityRef") && textAt(value, "type") === "ClusterIdentity") {
      return { group: INFRASTRUCTURE_GROUP, kind: "OpenStackClusterIdentity", namespace: "", name };
    }
    if (path.endsWith(".identityRef")) {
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
