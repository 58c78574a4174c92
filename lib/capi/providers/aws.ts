import { CONFIG_MAP, SECRET } from "@/lib/kube/kinds";
import { INFRASTRUCTURE_GROUP } from "../names";
import type { ProviderProfile } from "./provider";

const groups = [INFRASTRUCTURE_GROUP, "controlplane.cluster.x-k8s.io"];

export const aws: ProviderProfile = {
  name: "AWS",
  groups,
  kinds: /^AWS/,
  // It never starts an instance that was stopped.
  retries: /Failed$/,
  referenceKinds: { "spec.secretRef": SECRET },
  stepsThroughMinors: ["AWSManagedControlPlane"],
};

export const rosa: ProviderProfile = {
  name: "ROSA",
  groups,
  kinds: /^ROSA/,
  referenceKinds: {
    rosaNetworkRef: { group: INFRASTRUCTURE_GROUP, kind: "ROSANetwork" },
    rosaRoleConfigRef: { group: INFRASTRUCTURE_GROUP, kind: "ROSARoleConfig" },
    issuerCertificateAuthority: CONFIG_MAP,
  },
};
