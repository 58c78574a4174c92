import { CONFIG_MAP } from "@/lib/kube/kinds";
import { ANNOTATION } from "../names";
import type { ProviderProfile } from "./provider";

export const rke2: ProviderProfile = {
  name: "RKE2",
  groups: ["controlplane.cluster.x-k8s.io", "bootstrap.cluster.x-k8s.io"],
  kinds: /^RKE2/,
  followsCoreVersions: true,
  conditions: { serving: ["AgentHealthy"] },
  components: { AgentHealthy: "the agent" },
  referenceKinds: { resolvConf: CONFIG_MAP },
  versionSuffix: { pattern: /\+rke2r\d+$/, example: "+rke2r1" },
  ownHooks: [`${ANNOTATION.preTerminateHook}/rke2-cleanup`, `${ANNOTATION.preDrainHook}/rke2-lb-exclusion`],
  advice: { joinLog: "the journal of rke2-server or rke2-agent, which registers through port 9345" },
};
