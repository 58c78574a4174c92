import ipaddr from "ipaddr.js";
import { fieldsAt, isFields, listAt, textAt } from "@/lib/kube/fields";
import type { ObjectRef } from "@/lib/kube/identity";
import { SECRET } from "@/lib/kube/kinds";
import { hasAnnotation, labelOf, type KubeObject } from "@/lib/kube/object";
import { matchesSelector } from "@/lib/kube/selector";
import { INFRASTRUCTURE_GROUP } from "../names";
import { BARE_METAL_SLOWNESS } from "./bare-metal";
import type { ProviderProfile } from "./provider";

const HOST = { group: "metal3.io", kind: "BareMetalHost" };
const IP_POOL = { group: "ipam.metal3.io", kind: "IPPool" };
const IP_CLAIM = { group: IP_POOL.group, kind: "IPClaim" };
const DATA_TEMPLATE = { group: INFRASTRUCTURE_GROUP, kind: "Metal3DataTemplate" };
const WITHHOLDING_ANNOTATIONS = [
  "baremetalhost.metal3.io/paused",
  "capm3.metal3.io/unhealthy",
  "capi.metal3.io/unhealthy",
];
/** It keeps a host for the group that last used it. */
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

function isKeptForAnother(host: KubeObject, { kind, name }: ObjectRef): boolean {
  const holder = labelOf(host, REUSE_LABEL);
  // Older releases wrote kcp- for a control plane.
  const prefixes = kind === "MachineDeployment" ? ["md"] : ["cp", "kcp"];
  return holder !== undefined && !prefixes.some((prefix) => holder === `${prefix}-${name}`);
}

/** The conditions under which the provider's `chooseHost` takes one. */
const isFreeFor = (template: KubeObject, host: KubeObject, group: ObjectRef): boolean =>
  ["available", "ready"].includes(textAt(host, "status.provisioning.state") ?? "") &&
  !fieldsAt(host, "spec.consumerRef") &&
  !textAt(host, "status.errorMessage") &&
  !host.metadata.deletionTimestamp &&
  !isKeptForAnother(host, group) &&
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
  keepFields: [
    ...["matchLabels.*", "matchExpressions.key", "matchExpressions.operator", "matchExpressions.values"].map(
      (field) => `template.spec.hostSelector.${field}`,
    ),
    ...["ipv4", "ipv6"].map((family) => `networkData.networks.${family}.ipAddressFromIPPool`),
    "bmc.credentialsName",
    "preprovisioningNetworkDataName",
  ],
  referenceKinds: {
    dataTemplate: DATA_TEMPLATE,
    "spec.template": DATA_TEMPLATE,
    FromIPPool: IP_POOL,
    FromPool: IP_POOL,
    fromPoolRef: IP_POOL,
    userData: SECRET,
    metaData: SECRET,
    networkData: SECRET,
    credentialsName: SECRET,
    preprovisioningNetworkDataName: SECRET,
  },
  ownedKinds: ({ kind }) => (kind === "Metal3Data" ? [IP_CLAIM] : []),
  advice: {
    serverStalled:
      "Read the BareMetalHost's status.provisioning.state. While it is provisioning, read Ironic's log and open the server's console. Once it is provisioned, the provider waits for a Node with the label metal3.io/uuid.",
  },
  slowness: BARE_METAL_SLOWNESS,
};

const toNumber = (address: ipaddr.IPv4 | ipaddr.IPv6): bigint =>
  address.toByteArray().reduce((sum, byte) => sum * 256n + BigInt(byte), 0n);

/** As in the provider's `GetIPAddress`: from `start`, or the subnet's second address, to `end` or the subnet's last. */
function sizeOf(range: unknown): number | undefined {
  const [start, end] = ["start", "end"].map((field) => {
    const text = textAt(range, field) ?? "";
    return ipaddr.isValid(text) ? toNumber(ipaddr.parse(text)) : undefined;
  });
  const cidr = textAt(range, "subnet") ?? "";
  const [base, bits = 0] = ipaddr.isValidCIDR(cidr) ? ipaddr.parseCIDR(cidr) : [];
  const hostMask = base ? (1n << BigInt(base.toByteArray().length * 8 - bits)) - 1n : 0n;
  const [first, last] = [start ?? (base && toNumber(base) + 1n), end ?? (base && toNumber(base) | hostMask)];
  return first === undefined || last === undefined ? undefined : Math.max(0, Number(last - first) + 1);
}

function freeAddressesIn(pool: KubeObject): number | undefined {
  const size = listAt(pool, "spec.pools").reduce<number>((sum, range) => sum + (sizeOf(range) ?? NaN), 0);
  const used = new Set(Object.values(fieldsAt(pool, "status.indexes") ?? {}));
  const reserved = Object.values(fieldsAt(pool, "spec.preAllocations") ?? {}).filter((address) => !used.has(address));
  const free = Math.max(0, size - used.size - reserved.length);
  // A reserved address may be meant for the very host that comes next.
  return Number.isNaN(free) || (free === 0 && reserved.length > 0) ? undefined : free;
}

export const metal3Ipam: ProviderProfile = {
  name: "Metal3",
  groups: [IP_POOL.group],
  kinds: /^IP/,
  keepFields: ["pools.start", "pools.end", "pools.subnet", "preAllocations.*"],
  referenceKinds: { "spec.pool": IP_POOL },
  freeAddressesIn,
};
