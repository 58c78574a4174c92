import { hasAnnotation, hasLabel, type KubeObject } from "@/lib/kube/object";

const TOOLS = [
  {
    name: "Flux",
    marks: ["kustomize.toolkit.fluxcd.io/name", "helm.toolkit.fluxcd.io/name"],
    manager: /^(kustomize|helm)-controller$/,
  },
  { name: "Argo CD", marks: ["argocd.argoproj.io/tracking-id", "argocd.argoproj.io/instance"], manager: /^argocd/ },
];

/** The tool that restores this object from a repository, known by its marks or by its claim on a spec field. */
export function gitOpsToolOf(object: KubeObject): string | undefined {
  return TOOLS.find(
    ({ marks, manager }) =>
      marks.some((mark) => hasLabel(object, mark) || hasAnnotation(object, mark)) ||
      object.metadata.managedFields?.some((claim) => manager.test(claim.manager)),
  )?.name;
}
