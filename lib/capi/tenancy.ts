import { parseDisplayName } from "@/lib/kube/identity";

/** Refloat reads these kinds only where they make up a provider. */
const PROVIDER_KIND = /^(Deployment|Pod|Service|EndpointSlice|Lease|\w*Provider)$/;

/** In place of a namespace: what belongs to the management cluster as a whole. */
export const SHARED = "";

/** The namespace whose tenant an object belongs to. A provider serves all tenants, whatever namespace it runs in. */
export function homeOf(object: string): string {
  const named = parseDisplayName(object);
  return named && !PROVIDER_KIND.test(named.kind) ? named.namespace : SHARED;
}
