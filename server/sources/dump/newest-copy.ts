import type { KubeObject } from "@/lib/kube/object";

function versionOf({ metadata }: KubeObject): bigint {
  return /^\d+$/.test(metadata.resourceVersion ?? "") ? BigInt(metadata.resourceVersion ?? "") : -1n;
}

/** Of two copies of one object, the newer. Content breaks a tie, so that their order never decides. */
export function newestCopy(a: KubeObject, b: KubeObject): KubeObject {
  if (versionOf(a) !== versionOf(b)) return versionOf(a) > versionOf(b) ? a : b;
  return JSON.stringify(a) > JSON.stringify(b) ? a : b;
}
