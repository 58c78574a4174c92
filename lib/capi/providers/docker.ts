import { CONFIG_MAP } from "@/lib/kube/kinds";
import type { ProviderProfile } from "./provider";

export const docker: ProviderProfile = {
  name: "Docker",
  groups: ["infrastructure.cluster.x-k8s.io"],
  kinds: /^Docker/,
  referenceKinds: { customHAProxyConfigTemplateRef: CONFIG_MAP },
  patterns: { nameBasedProviderID: /^docker:/ },
};
