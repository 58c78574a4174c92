// The fields that Refloat keeps beside metadata, status and references. A provider's spec, a topology variable or
// a Pod's environment may hold a credential, so a field is dropped unless it is listed.
// A path runs through lists, ends at a plain value or a list of them, and `*` stands for any key.
// A dot within a key is escaped with a backslash.

const under = (prefix: string, paths: string[]): string[] => paths.map((path) => `${prefix}.${path}`);

const SELECTOR = ["matchLabels.*", ...under("matchExpressions", ["key", "operator", "values"])];
const SURGE = ["type", "rollingUpdate.maxSurge", "rollingUpdate.maxUnavailable"];
const SERVICE_REF = ["namespace", "name", "port", "path"];
const CONTAINERS = under("containers", ["name", "image", "command", "args", "resources.limits.memory"]);

const MACHINE = [
  "clusterName",
  "version",
  "providerID",
  "failureDomain",
  "minReadySeconds",
  "readinessGates.conditionType",
  "readinessGates.polarity",
  "nodeDrainTimeout",
  "nodeVolumeDetachTimeout",
  "deletion.nodeDrainTimeoutSeconds",
  "deletion.nodeVolumeDetachTimeoutSeconds",
];

const HEALTH_CHECK = [
  "maxUnhealthy",
  "unhealthyRange",
  "nodeStartupTimeout",
  "checks.nodeStartupTimeoutSeconds",
  "remediation.triggerIf.unhealthyLessThanOrEqualTo",
  "remediation.triggerIf.unhealthyInRange",
];

const TOPOLOGY_GROUP = [
  "name",
  "class",
  "replicas",
  "rollout.after",
  ...under("readinessGates", ["conditionType", "polarity"]),
  ...["defer-upgrade", "hold-upgrade-sequence"].map(
    (key) => String.raw`metadata.annotations.topology\.cluster\.x-k8s\.io/${key}`,
  ),
];

/** Under `spec`, for every custom kind: the fields of Cluster API and its contract. Provider profiles add theirs. */
export const CONTRACT_FIELDS = [
  ...MACHINE,
  ...HEALTH_CHECK,
  ...under("template.spec", MACHINE),
  ...under("selector", SELECTOR),
  ...["strategy", "rolloutStrategy", "rollout.strategy"].flatMap((strategy) => under(strategy, SURGE)),
  ...under("topology", ["class", "classNamespace", "version"]),
  ...["controlPlane", "workers.machineDeployments", "workers.machinePools"].flatMap((group) =>
    under(`topology.${group}`, TOPOLOGY_GROUP),
  ),
  "kubernetesVersions",
  "upgrade.external.generateUpgradePlanExtension",
  "type",
  "paused",
  "replicas",
  "providerIDList",
  "controlPlaneEndpoint.host",
  "controlPlaneEndpoint.port",
  "rolloutAfter",
  "rollout.after",
  "resources.kind",
  "resources.name",
  ...under("clusterSelector", SELECTOR),
  ...under("bindings", ["clusterResourceSetName", "resources.kind", "resources.name", "resources.applied"]),
  "chartName",
  "drain.behavior",
  ...["machines.selector", "machines.clusterSelector", "pods.selector", "pods.namespaceSelector"].flatMap((path) =>
    under(path, SELECTOR),
  ),
];

const WEBHOOKS = under("webhooks", [
  "name",
  "failurePolicy",
  ...under("clientConfig.service", SERVICE_REF),
  ...under("rules", ["apiGroups", "resources", "operations"]),
]);

const EVENT_SUBJECT = ["apiVersion", "kind", "namespace", "name", "uid"];
const EVENT_TIMES = ["type", "reason", "eventTime", "series.count", "series.lastObservedTime"];

/** For kinds outside the contract, by `group/Kind`. These keep no references. */
export const FIELDS_BY_KIND: Record<string, string[]> = {
  "/Secret": [],
  "/ConfigMap": [],
  "/Event": [
    ...EVENT_TIMES,
    ...under("involvedObject", EVENT_SUBJECT),
    ...["message", "count", "firstTimestamp", "lastTimestamp"],
  ],
  "events.k8s.io/Event": [
    ...EVENT_TIMES,
    ...under("regarding", EVENT_SUBJECT),
    ...["note", "deprecatedCount", "deprecatedFirstTimestamp", "deprecatedLastTimestamp"],
  ],
  "/Pod": under("spec", ["nodeName", ...CONTAINERS]),
  "/ResourceQuota": ["spec.hard.*"],
  "/Service": ["spec.type", "spec.selector.*"],
  "apps/Deployment": under("spec", [
    "replicas",
    "template.metadata.labels.*",
    ...under("selector", SELECTOR),
    ...under("template.spec", CONTAINERS),
  ]),
  "discovery.k8s.io/EndpointSlice": under("endpoints", ["conditions.*", "targetRef.kind", "targetRef.name"]),
  "coordination.k8s.io/Lease": under("spec", ["holderIdentity", "leaseDurationSeconds", "acquireTime", "renewTime"]),
  "admissionregistration.k8s.io/ValidatingWebhookConfiguration": WEBHOOKS,
  "admissionregistration.k8s.io/MutatingWebhookConfiguration": WEBHOOKS,
  "apiextensions.k8s.io/CustomResourceDefinition": under("spec", [
    "group",
    "scope",
    "names.kind",
    "names.plural",
    "conversion.strategy",
    ...under("versions", ["name", "served", "storage"]),
    ...under("conversion.webhook.clientConfig.service", SERVICE_REF),
  ]),
  "clusterctl.cluster.x-k8s.io/Provider": ["providerName", "type", "version"],
  "runtime.cluster.x-k8s.io/ExtensionConfig": under("spec.clientConfig.service", SERVICE_REF),
};

/** A value is a reference if it has a `name`, and no keys but these. They are those of Kubernetes' own reference types. */
export const REFERENCE_SHAPE = new Set([
  ...["apiVersion", "apiGroup", "kind", "namespace", "name"],
  ...["key", "optional", "uid", "resourceVersion", "fieldPath"],
]);
/** Under such a key a reference may have further fields, such as the name of a cloud. */
export const REFERENCE_KEY = /(Refs?|Reference|[sS]ecret)$|^(ref|infrastructureTemplate|remediationTemplate)$/;
/** All that is kept of a reference. */
export const REFERENCE_FIELDS = [
  "apiVersion",
  "apiGroup",
  "kind",
  "namespace",
  "name",
  "secretName",
  "type",
  "optional",
];
/** Keys whose plain value is the name of a Secret. */
export const SECRET_NAME_KEYS = new Set(["secretRef", "secretName", "dataSecretName"]);
/** Free-form values, and environments, whose references point into the workload cluster. */
export const OPAQUE_KEYS = new Set(["variables", "patches", "env", "extraEnvs", "userData"]);

/** The controller flags that decide what a provider reconciles, and how. Other flags may carry a credential. */
export const CONTROLLER_FLAG = /^--?(leader-elect|enable-leader-election|namespace|watch-filter|feature-gates)(=|$)/;
