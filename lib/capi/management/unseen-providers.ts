import { sameKind } from "@/lib/kube/identity";
import { CRD, DEPLOYMENT, kindDefinedBy } from "@/lib/kube/kinds";
import { labelOf } from "@/lib/kube/object";
import type { CacheReader } from "../cache/cache-reader";
import { LABEL, PROVIDER } from "../names";
import { controllersIn } from "./controllers";

/** Why Refloat may not see every provider, or may have outdated data on one. */
export function whyProvidersUnseen(reader: CacheReader): string | undefined {
  if (reader.syncStatus.state !== "connected") return "The management cluster cannot be read";
  if (reader.syncStatus.namespaces) return "Refloat reads only some namespaces";
  const controllers = controllersIn(reader);
  const homes = controllers.length > 0 ? controllers.map(({ ref }) => ref.namespace) : [""];
  const hidden = homes.find((namespace) => reader.visibility(DEPLOYMENT, namespace) !== "listed");
  if (hidden !== undefined)
    return `The providers' Deployments are not visible: ${reader.whyUnlisted(DEPLOYMENT, hidden)}`;
  if (controllers.length === 0) return "The providers' Deployments are not visible";

  const isSeen = (name: string | undefined) => controllers.some(({ provider }) => provider === name);
  const listed = reader.ofKind(PROVIDER).find(({ metadata }) => !isSeen(metadata.name))?.metadata.name;
  // Deleting a provider leaves its CRDs, so only one that has objects shows that a provider is needed.
  const inUse = reader.ofKind(CRD).find((crd) => {
    const [provider, kind] = [labelOf(crd, LABEL.provider), kindDefinedBy(crd)];
    return provider && kind && !isSeen(provider) && !sameKind(kind, PROVIDER) && reader.ofKind(kind).length > 0;
  });
  const unseen = listed ?? (inUse && labelOf(inUse, LABEL.provider));
  return unseen && `No Deployment of ${unseen} is visible`;
}
