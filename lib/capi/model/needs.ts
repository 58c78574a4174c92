import { keyOf, refTo, sameKind, type ObjectRef } from "@/lib/kube/identity";
import { CRD, SECRET } from "@/lib/kube/kinds";
import { labelOf, type KubeObject } from "@/lib/kube/object";
import type { CacheReader } from "../cache/cache-reader";
import { LABEL, PROVIDER } from "../names";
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

/** A cluster-scoped object, such as an identity, that names a Secret without a namespace means its provider's. */
export function locate(reader: CacheReader, from: KubeObject, target: ObjectRef): ObjectRef {
  if (target.namespace !== "" || !sameKind(target, SECRET)) return reader.resolve(target);
  const { group, plural } = reader.syncStatusOf(refTo(from)) ?? {};
  const crd = reader.get({ ...CRD, namespace: "", name: `${plural}.${group}` });
  const provider = crd && labelOf(crd, LABEL.provider);
  const entry = reader.ofKind(PROVIDER).find(({ metadata }) => metadata.name === provider);
  return { ...target, namespace: entry?.metadata.namespace ?? "" };
}

/** The references that its provider follows, so that their targets must exist. */
export function requiredReferencesOf(object: KubeObject): Reference[] {
  const { isOptionalReference } = providerOf(refTo(object));
  return referencesOf(object).filter(({ path, optional }) => !optional && !isOptionalReference?.(path, object));
}

function resolve(reader: CacheReader, from: KubeObject, { path, target, guessed }: Reference): Need {
  const ref = locate(reader, from, target);
  const object = reader.get(ref);
  const syncStatus = reader.syncStatusOf(ref);
  const isVague = (guessed && !syncStatus) || (ref.namespace === "" && syncStatus?.namespaced !== false);
  const isListed = !isVague && reader.visibility(ref, ref.namespace) === "listed";
  return { ref, state: object ? "found" : isListed ? "missing" : "unknown", object, from: refTo(from), path };
}

/** What an object refers to, and what those objects refer to in turn, except beyond those that `stopsAt` names. */
export function needsOf(reader: CacheReader, object: KubeObject, stopsAt?: (key: string) => boolean): Need[] {
  const needs: Need[] = [];
  const reached = new Map([[keyOf(object), object]]);
  for (const referrer of reached.values()) {
    for (const reference of requiredReferencesOf(referrer)) {
      const need = resolve(reader, referrer, reference);
      needs.push(need);
      if (need.object && !stopsAt?.(keyOf(need.object))) reached.set(keyOf(need.object), need.object);
    }
  }
  return needs;
}

/** The chain of references by which a provider signs in to its cloud. A Secret deeper in a spec serves one feature. */
export const isCredential = ({ path }: Pick<Need, "path">): boolean =>
  /(identity|credentials?)Ref$|(^|\.)spec\.\w*secret(Ref|Name)?$/i.test(path);
