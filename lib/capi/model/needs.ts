import { keyOf, refTo, type ObjectRef } from "@/lib/kube/identity";
import type { KubeObject } from "@/lib/kube/object";
import type { CacheReader } from "../cache/cache-reader";
import { providerOf } from "../providers";
import { referencesOf, type Reference } from "./references";
import type { Link } from "./resource";

export interface Need {
  ref: ObjectRef;
  state: Link["state"];
  object?: KubeObject;
  /** The object that holds the reference, and where. */
  from: ObjectRef;
  path: string;
}

function resolve(reader: CacheReader, from: KubeObject, { path, target, guessed }: Reference): Need {
  const ref = reader.resolve(target);
  const object = reader.get(ref);
  const syncStatus = reader.syncStatusOf(ref);
  // A cluster-scoped referrer that names no namespace means its provider's, which Refloat cannot be sure of.
  const isVague = (guessed && !syncStatus) || (ref.namespace === "" && syncStatus?.namespaced !== false);
  const isListed = !isVague && reader.visibility(ref, ref.namespace) === "listed";
  return { ref, state: object ? "found" : isListed ? "missing" : "unknown", object, from: refTo(from), path };
}

/** What an object refers to, and what those objects refer to in turn, except beyond those that `stopsAt` names. */
export function needsOf(reader: CacheReader, object: KubeObject, stopsAt?: (key: string) => boolean): Need[] {
  const needs: Need[] = [];
  const reached = new Map([[keyOf(object), object]]);
  for (const referrer of reached.values()) {
    const { optionalReferences } = providerOf(refTo(referrer));
    for (const reference of referencesOf(referrer)) {
      if (optionalReferences?.test(reference.path)) continue;
      const need = resolve(reader, referrer, reference);
      needs.push(need);
      if (need.object && !stopsAt?.(keyOf(need.object))) reached.set(keyOf(need.object), need.object);
    }
  }
  return needs;
}

/** The chain of references by which a provider signs in to its cloud. A Secret deeper in a spec serves one feature. */
export const isCredential = ({ path }: Pick<Need, "path">): boolean =>
  /(identity|credentials?)Ref$|(^|\.)spec\.\w*secretRef$/i.test(path);
