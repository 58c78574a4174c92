import { INFRASTRUCTURE_GROUP } from "../names";
import type { ProviderProfile } from "./provider";

export const BARE_METAL_SLOWNESS = { provisioning: 4, nodeJoin: 2 };

export const bareMetal: ProviderProfile[] = [
  { name: "Tinkerbell", kinds: /^Tinkerbell/ },
  { name: "MAAS", kinds: /^Maas/ },
  { name: "Equinix Metal", kinds: /^Packet/ },
  { name: "Sidero", kinds: /^Metal(Cluster|Machine)/ },
].map((provider) => ({ ...provider, groups: [INFRASTRUCTURE_GROUP], slowness: BARE_METAL_SLOWNESS }));
