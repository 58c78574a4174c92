// The providers that cluster-api-operator is asked to install, and how far it has got.
import { isFalse, isTrue, type Condition } from "@/lib/kube/conditions";
import { textAt } from "@/lib/kube/fields";
import type { CacheReader } from "../cache/cache-reader";
import { Resource } from "../model/resource";

/** By kind: what clusterctl puts before a provider's name in the provider label. */
const LABEL_PREFIXES = {
  CoreProvider: "",
  BootstrapProvider: "bootstrap-",
  ControlPlaneProvider: "control-plane-",
  InfrastructureProvider: "infrastructure-",
  IPAMProvider: "ipam-",
  AddonProvider: "addon-",
  RuntimeExtensionProvider: "runtime-extension-",
};

export class OperatorProvider extends Resource {
  /** The value of the provider label on what the operator installs for it. */
  get provider(): string {
    return `${LABEL_PREFIXES[this.kind as keyof typeof LABEL_PREFIXES]}${this.name}`;
  }

  get wantedVersion(): string | undefined {
    return textAt(this.object, "spec.version");
  }

  get installedVersion(): string | undefined {
    return textAt(this.object, "status.installedVersion");
  }

  /** The operator copies Ready from the Deployment's Available condition. */
  get isReady(): boolean {
    return this.conditionsOf("Ready").some(isTrue);
  }

  /** The operator raises observedGeneration only after a pass without an error. */
  get isApplied(): boolean {
    const { installedVersion, wantedVersion = installedVersion } = this;
    return installedVersion !== undefined && installedVersion === wantedVersion && !this.isBehindItsSpec;
  }

  /** The steps that fail. A step that is no longer needed, as after a reverted upgrade, stays False for ever. */
  get failures(): Condition[] {
    if (this.isApplied) return [];
    return this.conditionsOf("PreflightCheckPassed", "ProviderInstalled", "ProviderUpgraded").filter(isFalse);
  }
}

export const operatorProvidersIn = (reader: CacheReader): OperatorProvider[] =>
  Object.keys(LABEL_PREFIXES)
    .flatMap((kind) => reader.ofKind({ group: "operator.cluster.x-k8s.io", kind }))
    .map((object) => new OperatorProvider(object))
    .filter(({ isDeleting }) => !isDeleting);
