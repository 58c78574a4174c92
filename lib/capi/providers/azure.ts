import { listAt, textAt } from "@/lib/kube/fields";
import type { GroupKind } from "@/lib/kube/identity";
import type { KubeObject } from "@/lib/kube/object";
import { INFRASTRUCTURE_GROUP } from "../names";
import { hasFalseCondition, type ProviderProfile } from "./provider";

const kindsIn = (service: string, ...kinds: string[]): GroupKind[] =>
  kinds.map((kind) => ({ group: `${service}.azure.com`, kind }));

const NETWORK = [
  ...kindsIn("resources", "ResourceGroup"),
  ...kindsIn("network", "VirtualNetwork", "VirtualNetworksSubnet", "PrivateEndpoint"),
];

/** What the provider has Azure Service Operator create. The operator installs its own CRDs, without clusterctl's labels. */
const OWNED: Record<string, GroupKind[]> = {
  AzureCluster: [...NETWORK, ...kindsIn("network", "NatGateway", "BastionHost")],
  AzureManagedControlPlane: [
    ...NETWORK,
    ...kindsIn("containerservice", "ManagedCluster", "FleetsMember"),
    ...kindsIn("kubernetesconfiguration", "Extension"),
  ],
  AzureManagedMachinePool: kindsIn("containerservice", "ManagedClustersAgentPool"),
};

/** The AzureASOManaged kinds embed any resources, and list them in their status. */
const embeddedKinds = (object: KubeObject): GroupKind[] =>
  listAt(object, "status.resources").flatMap((entry) => {
    const [group, kind] = [textAt(entry, "resource.group"), textAt(entry, "resource.kind")];
    return group && kind ? [{ group, kind }] : [];
  });

export const azure: ProviderProfile = {
  name: "Azure",
  groups: [INFRASTRUCTURE_GROUP],
  kinds: /^Azure/,
  retries: true,
  refreshesErrorsOf: ["AzureMachine"],
  // The provider ends every terminal error with these words, or else leaves out the message.
  hasFinalError: (object) =>
    textAt(object, "status.failureMessage") !== undefined ||
    hasFalseCondition(
      object,
      ({ reason, message }) => reason === "Failed" && (!message || message.includes("Object will not be requeued")),
    ),
  // A managed or federated identity signs in without its Secret.
  isOptionalReference: (path, identity) =>
    path === "spec.clientSecret" && /^(WorkloadIdentity|UserAssigned)/.test(textAt(identity, "spec.type") ?? ""),
  ownedKinds: (object) => OWNED[object.kind] ?? embeddedKinds(object),
};

export const aso: ProviderProfile = {
  name: "Azure Service Operator",
  groups: [...new Set(Object.values(OWNED).flatMap((kinds) => kinds.map(({ group }) => group)))],
  kinds: /./,
  // It retries a Warning. After an Error it waits for someone to change the resource.
  retries: true,
  hasFinalError: (object) => hasFalseCondition(object, ({ severity }) => severity === "Error"),
};
