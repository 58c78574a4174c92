import { fieldsAt, isFields, listAt, textAt } from "@/lib/kube/fields";
import { hasAnnotation, hasLabel, type KubeObject } from "@/lib/kube/object";
import { matchesSelector } from "@/lib/kube/selector";
import { INFRASTRUCTURE_GROUP } from "../names";
import { BARE_METAL_SLOWNESS } from "./bare-metal";
import type { ProviderProfile } from "./provider";

const HOST = { group: "metal3.io", kind: "BareMetalHost" };
const WITHHOLDING_ANNOTATIONS = ["baremetalhost.metal3.io/paused", "capi.metal3.io/unhealthy"];
/** It keeps a host for the group that last used it, so that host is no spare. */
const REUSE_LABEL = "infrastructure.cluster.x-k8s.io/node-reuse";

/** A host selector spells its operators as the text form of a label selector does, in any case. */
const OPERATORS: Record<string, string> = {
  in: "In",
  "=": "In",
  "==": "In",
  notin: "NotIn",
  "!=": "NotIn",
  exists: "Exists",
  "!": "DoesNotExist",
};

function selects(template: KubeObject, { metadata }: KubeObject): boolean {
  const selector = fieldsAt(template, "spec.template.spec.hostSelector");
  const matchExpressions = listAt(selector, "matchExpressions")
    .filter(isFields)
    .map((requirement) => ({
      ...requirement,
      operator: OPERATORS[textAt(requirement, "operator")?.toLowerCase() ?? ""],
    }));
  return matchesSelector({ ...selector, matchExpressions }, metadata.labels);
}

/** The conditions under which the provider's `chooseHost` takes one. */
const isFreeFor = (template: KubeObject, host: KubeObject): boolean =>
  ["available", "ready"].includes(textAt(host, "status.provisioning.state") ?? "") &&
  !fieldsAt(host, "spec.consumerRef") &&
  !textAt(host, "status.errorMessage") &&
  !host.metadata.deletionTimestamp &&
  !hasLabel(host, REUSE_LABEL) &&
  !WITHHOLDING_ANNOTATIONS.some((key) => hasAnnotation(host, key)) &&
  selects(template, host);

export const metal3: ProviderProfile = {
  name: "Metal3",
  groups: [INFRASTRUCTURE_GROUP, "metal3.io"],
  kinds: /^(Metal3|BareMetalHost)/,
  followsCoreVersions: true,
  // A host that is in use is not available, and one that was detached on purpose still runs its Node.
  conditions: { informational: ["AvailableForProvisioning", "Ready/Detached"] },
  retries: /^Associate\w+Failed$| error$/,
  refreshesErrorsOf: ["BareMetalHost"],
  hostAnnotations: {
    Metal3Machine: { annotation: "metal3.io/BareMetalHost", host: HOST },
  },
  hosts: { kind: HOST, isFreeFor },
  keepFields: ["matchLabels.*", "matchExpressions.key", "matchExpressions.operator", "matchExpressions.values"].map(
    (field) => `template.spec.hostSelector.${field}`,
  ),
  advice: {
    serverStalled:
      "Read the BareMetalHost's status.provisioning.state. While it is provisioning, read Ironic's log and open the server's console. Once it is provisioned, the provider waits for a Node with the label metal3.io/uuid.",
  },
  slowness: BARE_METAL_SLOWNESS,
};
