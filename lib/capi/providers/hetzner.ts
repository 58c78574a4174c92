import { INFRASTRUCTURE_GROUP } from "../names";
import type { ProviderProfile } from "./provider";

export const hetzner: ProviderProfile = {
  name: "Hetzner",
  groups: [INFRASTRUCTURE_GROUP],
  kinds: /^(HetznerCluster|HCloud)/,
  // Only bare metal servers are rescued with this key.
  optionalReferences: /\.robotRescueSecretRef$/,
};
