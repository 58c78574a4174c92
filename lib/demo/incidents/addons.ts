import type { ClusterDraft } from "../cluster-draft";
import { label, type Draft } from "../draft";
import { reportError } from "./provisioning";

export function failHelmRelease(draft: ClusterDraft, chart: string, message: string, ago: number): Draft {
  const release = draft.addMember(
    "HelmReleaseProxy",
    `${chart}-${draft.name}`,
    { age: ago },
    { "spec.chartName": chart },
  );
  reportError(draft, release, "HelmReleaseReady=False/HelmInstallOrUpgradeFailed", message, ago);
  return release;
}

/** A set that selects the cluster, and its binding. `applied` is absent where the controller found no ConfigMap. */
export function bindResourceSet(draft: ClusterDraft, name: string, applied: boolean | undefined, ago: number): Draft {
  const source = { kind: "ConfigMap", name };
  label(draft.cluster, "addons", "standard");
  const spec = { clusterSelector: { matchLabels: { addons: "standard" } }, resources: [source] };
  const resourceSet = draft.add("ClusterResourceSet", name, { age: ago }, { spec });
  draft.oldConditions(resourceSet, ["ResourcesApplied"], { ago });
  const bindings = [{ clusterResourceSetName: name, resources: applied === undefined ? [] : [{ ...source, applied }] }];
  const placed = { age: ago, owner: resourceSet };
  draft.add("ClusterResourceSetBinding", draft.name, placed, { spec: { clusterName: draft.name, bindings } });
  return resourceSet;
}
