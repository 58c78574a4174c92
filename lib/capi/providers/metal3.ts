import { INFRASTRUCTURE_GROUP } from "../names";
import { BARE_METAL_SLOWNESS } from "./bare-metal";
import type { ProviderProfile } from "./provider";

export const metal3: ProviderProfile = {
  name: "Metal3",
  groups: [INFRASTRUCTURE_GROUP, "metal3.io"],
  kinds: /^(Metal3|BareMetalHost)/,
  hostAnnotations: {
    Metal3Machine: { annotation: "metal3.io/BareMetalHost", host: { group: "metal3.io", kind: "BareMetalHost" } },
  },
  slowness: BARE_METAL_SLOWNESS,
};
