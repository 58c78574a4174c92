import { INFRASTRUCTURE_GROUP } from "../names";
import { BARE_METAL_SLOWNESS } from "./bare-metal";
import type { ProviderProfile } from "./provider";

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
    Metal3Machine: { annotation: "metal3.io/BareMetalHost", host: { group: "metal3.io", kind: "BareMetalHost" } },
  },
  advice: {
    serverStalled:
      "Read the BareMetalHost's status.provisioning.state. While it is provisioning, read Ironic's log and open the server's console. Once it is provisioned, the provider waits for a Node with the label metal3.io/uuid.",
  },
  slowness: BARE_METAL_SLOWNESS,
};
