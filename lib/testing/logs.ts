// For tests: lines as a controller writes them, and the kubelet stamps them.
import type { KubeObject } from "@/lib/kube/object";

export function reconcilerError({ kind, metadata }: KubeObject, error: string, at: number): string {
  const keys = `controllerKind="${kind}" namespace="${metadata.namespace}" name="${metadata.name}"`;
  const header = "E0601 12:00:00.000000       1 controller.go:316]";
  return `${new Date(at).toISOString()} ${header} "Reconciler error" err=${JSON.stringify(error)} ${keys}`;
}
