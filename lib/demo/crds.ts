import type { Draft } from "./draft";
import { KIND_SETS, type Generation } from "./kinds";

export const pluralOf = (kind: string): string => `${kind.toLowerCase().replace(/s$/, "se").replace(/y$/, "ie")}s`;

/** Minimal CRDs for every kind that the builders make: any fields, a status subresource, and clusterctl's labels. */
export function crdsFor(generation: Generation): Draft[] {
  return KIND_SETS.flatMap(({ provider, group, version = generation, kinds, clusterScoped }) =>
    kinds.map((kind) => ({
      apiVersion: "apiextensions.k8s.io/v1",
      kind: "CustomResourceDefinition",
      metadata: {
        name: `${pluralOf(kind)}.${group}`,
        labels: {
          ...(provider && { "clusterctl.cluster.x-k8s.io": "", "cluster.x-k8s.io/provider": provider }),
          ...(clusterScoped && { "clusterctl.cluster.x-k8s.io/move-hierarchy": "" }),
        },
      },
      spec: {
        group,
        names: { kind, plural: pluralOf(kind) },
        scope: clusterScoped ? "Cluster" : "Namespaced",
        versions: [
          {
            name: version,
            served: true,
            storage: true,
            subresources: { status: {} },
            schema: { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } },
          },
        ],
      },
    })),
  );
}
