import { textAt } from "@/lib/kube/fields";
import type { Provider } from "./provider";

const GROUP = "infrastructure.cluster.x-k8s.io";

export const openstack: Provider = {
  name: "OpenStack",
  kinds: /^OpenStack/,
  createsBelow: { OpenStackMachine: { group: GROUP, kind: "OpenStackServer" } },
  neverClearsFailureOf: ["OpenStackMachine"],
  readReference(path, value, namespace) {
    const name = textAt(value, "name");
    if (!name) return undefined;
    if (path.endsWith(".imageRef")) return { group: "openstack.k-orc.cloud", kind: "Image", namespace, name };
    if (path.endsWith(".identityRef") && textAt(value, "type") === "ClusterIdentity") {
      return { group: GROUP, kind: "OpenStackClusterIdentity", namespace: "", name };
    }
    if (path.endsWith(".identityRef") || path === "spec.secretRef") {
      return { group: "", kind: "Secret", namespace: textAt(value, "namespace") ?? namespace, name };
    }
    return undefined;
  },
};
