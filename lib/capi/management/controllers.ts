// The Deployments that run providers, and what each is set to reconcile.
import { listAt, numberAt, textAt, textsAt } from "@/lib/kube/fields";
import { refTo, sameKind, type GroupKind, type ObjectRef } from "@/lib/kube/identity";
import { CRD, DEPLOYMENT, kindDefinedBy } from "@/lib/kube/kinds";
import { derived, memoize } from "@/lib/kube/memoize";
import { labelOf, type KubeObject } from "@/lib/kube/object";
import type { CacheReader } from "../cache/cache-reader";
import { LABEL, PROVIDER } from "../names";

export interface Controller {
  ref: ObjectRef;
  object: KubeObject;
  /** The value of the provider label, on it or on another Deployment of the same image. */
  provider: string;
  image: string;
  desired: number;
  available: number;
  electsLeader: boolean;
  onlyNamespace?: string;
  watchFilter?: string;
  /** The flags behind those two, as they would be typed. */
  scopeFlags: string[];
  /** The value of `--feature-gates`, such as `MachinePool=true,ClusterTopology=false`. */
  featureGates?: string;
}

function managerOf(deployment: KubeObject): unknown {
  const containers = listAt(deployment, "spec.template.spec.containers");
  return containers.find((container) => textAt(container, "name") === "manager") ?? containers[0];
}

function nameAndTag(image: string): string[] {
  const [withoutDigest = ""] = image.split("@");
  return withoutDigest.slice(withoutDigest.lastIndexOf("/") + 1).split(":");
}

/** Without registry, tag and digest, since a copy is often pulled from a mirror. */
const imageName = memoize((image: string) => nameAndTag(image)[0] ?? "");

export const imageTag = (image: string): string | undefined => nameAndTag(image)[1] || undefined;

const readController = derived((object: KubeObject): Omit<Controller, "provider"> => {
  const words = ["command", "args"].flatMap((field) => textsAt(managerOf(object), field));
  const valueOf = (flag: string) => {
    const index = words.findLastIndex((word) => word.replace(/^--?/, "").split("=")[0] === flag);
    const word = words[index];
    return (
      word &&
      (word.includes("=") ? word.slice(word.indexOf("=") + 1) : flag.includes("leader") ? "true" : words[index + 1])
    );
  };
  const [onlyNamespace, watchFilter] = [valueOf("namespace") || undefined, valueOf("watch-filter") || undefined];
  return {
    ref: refTo(object),
    object,
    onlyNamespace,
    watchFilter,
    image: textAt(managerOf(object), "image") ?? "",
    featureGates: valueOf("feature-gates"),
    desired: numberAt(object, "spec.replicas") ?? 1,
    available: numberAt(object, "status.availableReplicas") ?? 0,
    electsLeader: /^(t|true|1)$/i.test(valueOf("leader-elect") ?? valueOf("enable-leader-election") ?? ""),
    scopeFlags: [
      ...(onlyNamespace ? [`--namespace=${onlyNamespace}`] : []),
      ...(watchFilter ? [`--watch-filter=${watchFilter}`] : []),
    ],
  };
});

export function controllersIn(reader: CacheReader): Controller[] {
  const deployments = reader.ofKind(DEPLOYMENT);
  const providerByImage = new Map(
    deployments.flatMap((deployment) => {
      const provider = labelOf(deployment, LABEL.provider);
      const name = imageName(readController(deployment).image);
      // Several providers call their image just that.
      return provider && !["", "controller", "manager"].includes(name) ? [[name, provider] as const] : [];
    }),
  );
  return deployments.flatMap((deployment) => {
    const controller = readController(deployment);
    const provider = labelOf(deployment, LABEL.provider) ?? providerByImage.get(imageName(controller.image));
    return provider ? [{ ...controller, provider }] : [];
  });
}

/** The provider that a kind's CRD is labelled with. clusterctl's own inventory kind has no controller. */
export function providerOfKind(reader: CacheReader, kind: GroupKind): string | undefined {
  const plural = reader.syncStatusOf(kind)?.plural;
  const crd =
    plural && !sameKind(kind, PROVIDER)
      ? reader.get({ ...CRD, namespace: "", name: `${plural}.${kind.group}` })
      : undefined;
  return crd && labelOf(crd, LABEL.provider);
}

export function controllersOf(reader: CacheReader, kind: GroupKind): Controller[] {
  const provider = providerOfKind(reader, kind);
  return provider ? controllersIn(reader).filter((controller) => controller.provider === provider) : [];
}

export const reconciles = ({ onlyNamespace, watchFilter }: Controller, object: KubeObject): boolean =>
  (onlyNamespace ?? object.metadata.namespace) === object.metadata.namespace &&
  (watchFilter === undefined || labelOf(object, LABEL.watchFilter) === watchFilter);

/** Its provider runs, and every controller's `--namespace` or `--watch-filter` leaves it out. */
export const isLeftOutBy = (controllers: Controller[], object: KubeObject): boolean =>
  controllers.length > 0 && !controllers.some((controller) => reconciles(controller, object));

/** A provider may ship helpers under its label. They run beside it, from other images, and do other work. */
export const doSameWork = (a: Controller, b: Controller): boolean =>
  a.ref.namespace !== b.ref.namespace || imageName(a.image) === imageName(b.image);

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
