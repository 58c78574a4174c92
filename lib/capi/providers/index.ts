import { bareMetal } from "./bare-metal";
import { ck8s } from "./ck8s";
import { kubeadm } from "./kubeadm";
import { openstack } from "./openstack";
import { orc } from "./orc";
import type { Provider } from "./provider";

const PROVIDERS: readonly Provider[] = [...bareMetal, ck8s, kubeadm, openstack, orc];

const byKind = new Map<string, Provider | undefined>();

export function providerOf(kind: string): Provider | undefined {
  if (!byKind.has(kind))
    byKind.set(
      kind,
      PROVIDERS.find(({ kinds }) => kinds.test(kind)),
    );
  return byKind.get(kind);
}

/** A provider that Refloat does not know is named after its kind: `HetznerCluster` gives "Hetzner". */
export const providerName = (kind: string): string =>
  providerOf(kind)?.name ?? (kind.replace(/(Cluster|ControlPlane)$/, "").replace(/(?<=.)Managed$/, " managed") || kind);
