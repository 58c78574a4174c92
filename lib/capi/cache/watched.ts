// Which kinds and objects matter. Live and in-memory sources both ask here, so that they show the same fleet.
import { textAt } from "@/lib/kube/fields";
import { hasLabel, type KubeObject } from "@/lib/kube/object";
import { isCapiGroup, LABEL } from "../names";

/** Cluster API's own kinds and its providers'. Kinds that their objects refer to are read as well. */
export const isCapiCrd = (crd: KubeObject): boolean =>
  isCapiGroup(textAt(crd, "spec.group") ?? "") || hasLabel(crd, LABEL.clusterctl) || hasLabel(crd, LABEL.provider);

/** Read beside every Warning: together they show Machines being replaced in a loop. */
export const NORMAL_EVENT_REASONS: readonly string[] = ["MachineMarkedUnhealthy", "SuccessfulCreate"];
