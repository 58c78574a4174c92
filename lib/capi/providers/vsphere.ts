import { SECRET } from "@/lib/kube/kinds";
import { INFRASTRUCTURE_GROUP } from "../names";
import type { ProviderProfile } from "./provider";

export const vsphere: ProviderProfile = {
  name: "vSphere",
  groups: [INFRASTRUCTURE_GROUP],
  kinds: /^VSphere/,
  followsCoreVersions: true,
  // It never creates a VM again that it has lost (NotFoundByBIOSUUID).
  retries: /^(CloningFailed|PoweringOnFailed|TagsAttachmentFailed|TaskFail(ed|ure)|VCenterUnreachable)$/,
  referenceKinds: { "spec.secretName": SECRET },
  refreshesErrorsOf: ["VSphereVM"],
};
