import { textAt } from "@/lib/kube/fields";
import { perKind, type GroupKind } from "@/lib/kube/identity";
import { memoize } from "@/lib/kube/memoize";
import { createTrim } from "@/lib/kube/trim";
import { aws, rosa } from "./aws";
import { aso, azure } from "./azure";
import { bareMetal } from "./bare-metal";
import { ck8s } from "./ck8s";
import { docker } from "./docker";
import { gcp } from "./gcp";
import { hetzner, hetznerBareMetal } from "./hetzner";
import { k0smotron } from "./k0smotron";
import { k3s } from "./k3s";
import { kamaji } from "./kamaji";
import { kubeadm } from "./kubeadm";
import { kubevirt } from "./kubevirt";
import { metal3, metal3Ipam } from "./metal3";
import { openstack } from "./openstack";
import { orc } from "./orc";
import type { ConditionRole, Pattern, ProviderProfile } from "./provider";
import { proxmox } from "./proxmox";
import { rke2 } from "./rke2";
import { talos } from "./talos";
import { vsphere } from "./vsphere";

export const PROVIDERS: readonly ProviderProfile[] = [
  aso,
  aws,
  azure,
  ...bareMetal,
  ck8s,
  docker,
  gcp,
  hetzner,
  hetznerBareMetal,
  ...k0smotron,
  k3s,
  kamaji,
  kubeadm,
  kubevirt,
  metal3,
  metal3Ipam,
  openstack,
  orc,
  proxmox,
  rke2,
  rosa,
  talos,
  vsphere,
];

/** Applies where a profile says nothing, or there is none. Many providers have copied these fields. */
const DEFAULTS: Required<Pick<ProviderProfile, "hasFinalError" | "errorFields">> = {
  errorFields: ["status.errorMessage"],
  hasFinalError: (object) => /^(error|terminated)$/i.test(textAt(object, "status.instanceState") ?? ""),
};

const PROFILES = PROVIDERS.map((profile) => ({ ...DEFAULTS, ...profile }));

export const providerOf = perKind(
  ({ group, kind }): Partial<ProviderProfile> & typeof DEFAULTS =>
    PROFILES.find(({ groups, kinds }) => groups.includes(group) && kinds.test(kind)) ?? DEFAULTS,
);

/** A provider without a profile is named after its kind: `NimbusManagedCluster` gives "Nimbus managed". */
export function providerName(ref: GroupKind): string {
  const [, prefix = ref.kind, managed] = /^(.+?)(Managed)?(Cluster|ControlPlane)?$/.exec(ref.kind) ?? [];
  return `${providerOf(ref).name ?? prefix}${managed ? " managed" : ""}`;
}

/** The condition types that have this role in any profile. */
export const conditionTypes = memoize((role: ConditionRole) => [
  ...new Set(PROVIDERS.flatMap((it) => it.conditions?.[role] ?? [])),
]);

export const matchesPattern = (pattern: Pattern, text = ""): boolean =>
  PROVIDERS.some(({ patterns }) => patterns?.[pattern]?.test(text));

export const COMPONENTS = Object.fromEntries(PROVIDERS.flatMap(({ components = {} }) => Object.entries(components)));

/** The control plane providers that the remedies support, as "A or B". */
export const SUPPORTED_CONTROL_PLANES = PROVIDERS.flatMap((it) => (it.membership ? it.name : [])).join(" or ");

/** Every source passes its objects through this. */
export const trim = createTrim(PROVIDERS.flatMap(({ keepFields = [] }) => keepFields));
