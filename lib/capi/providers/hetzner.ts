import { hasReason } from "@/lib/kube/conditions";
import { textAt } from "@/lib/kube/fields";
import { INFRASTRUCTURE_GROUP } from "../names";
import { BARE_METAL_SLOWNESS } from "./bare-metal";
import { hasFalseCondition, type ProviderProfile } from "./provider";

export const hetzner: ProviderProfile = {
  name: "Hetzner",
  groups: [INFRASTRUCTURE_GROUP],
  kinds: /^(HetznerCluster|HCloud)/,
  // Only bare metal servers, and images that are installed from a URL, need this key.
  isOptionalReference: (path) => /\.(robotR|r)escueSecretRef$/.test(path),
  retries: /^(RateLimitExceeded|ImageNotFound|ImageAmbiguous)$/,
  hasFinalError: (object) =>
    textAt(object, "status.bootState") === "ProvisioningFailed" ||
    hasFalseCondition(object, hasReason("ServerCreateFailedIrrecoverableError")),
};

export const hetznerBareMetal: ProviderProfile = {
  name: "Hetzner",
  groups: [INFRASTRUCTURE_GROUP],
  kinds: /^HetznerBareMetal/,
  // A host keeps its status in its spec, so that a move does not lose it.
  keepFields: ["status.errorMessage", "status.errorType"],
  errorFields: ["spec.status.errorMessage"],
  isOptionalReference: (path) => path.startsWith("spec.status."),
  // It tracks an ordinary reboot in the same fields.
  isWait: ({ reason = "" }) => /reboot triggered$|^connection refused/.test(reason),
  retries: /^(NoAvailableHost|(registration|preparation|provisioning) error)$/,
  hasFinalError: (object) => /^(fatal|permanent) error$/.test(textAt(object, "spec.status.errorType") ?? ""),
  slowness: BARE_METAL_SLOWNESS,
};
