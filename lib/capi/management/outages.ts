// A dead provider is one outage, whether it shows as a stopped Deployment, as a failing webhook, or as both.
import { isFalse, timesOf } from "@/lib/kube/conditions";
import { objectKey, refTo, type GroupKind, type ObjectRef } from "@/lib/kube/identity";
import { DEPLOYMENT } from "@/lib/kube/kinds";
import { claimOn } from "@/lib/kube/object";
import { earliest } from "@/lib/kube/time";
import type { CacheReader } from "../cache/cache-reader";
import { doSameWork, type Controller } from "./controllers";
import {
  crashLoopOf,
  installationsIn,
  isRunning,
  isUninstalled,
  kindsOf,
  podsOf,
  stoppedAt,
  type CrashLoop,
  type Installation,
} from "./installations";
import { operatorProvidersIn, type OperatorProvider } from "./operator";
import { backendOf, webhooksIn, type Backend, type Webhook } from "./webhooks";

export interface Outage {
  /** The Deployment, else the inventory entry or the operator's object, else the webhook's Service or definition. */
  object: ObjectRef;
  /** Set if the provider itself is down. */
  installation?: Installation;
  controller?: Controller;
  /** Set if cluster-api-operator installs the provider. */
  operator?: OperatorProvider;
  /** Set if it is down again and again, though perhaps not just now. */
  crashLoop?: CrashLoop;
  /** Those that fail with it. */
  webhooks: (Webhook & { backend?: Backend })[];
  since?: number;
}

const isScaledDownByClusterctl = ({ controller, operator }: Outage): boolean =>
  !operator && controller?.desired === 0 && claimOn(controller.object, "replicas")?.manager === "clusterctl";

/**
 * The providers that a stopped `clusterctl upgrade apply` has left down. It scales all of them to zero, then deletes
 * and creates one at a time. Only managedFields tell that from someone who stopped providers by hand.
 */
export function leftByUpgrade(outages: readonly Outage[]): Outage[] {
  if (!outages.some(isScaledDownByClusterctl)) return [];
  return outages.filter((outage) => isScaledDownByClusterctl(outage) || (outage.installation && !outage.controller));
}

/** Another copy that runs, and reconciles at least as much, stands in for one that is stopped. */
const standsIn = (other: Controller, stopped: Controller): boolean =>
  isRunning(other) &&
  doSameWork(other, stopped) &&
  (["onlyNamespace", "watchFilter"] as const).every((scope) => (other[scope] ?? stopped[scope]) === stopped[scope]);

function providerOutages(reader: CacheReader, installation: Installation): Outage[] {
  const { inventory, controllers } = installation;
  if (inventory && isUninstalled(reader, installation)) return [{ object: inventory.ref, installation, webhooks: [] }];
  return controllers
    .filter((controller) => !controllers.some((other) => standsIn(other, controller)))
    .map((controller) => ({
      object: controller.ref,
      installation,
      controller,
      webhooks: [],
      since: stoppedAt(reader, controller),
    }));
}

/** For a provider of which only the operator's object is visible: it was installed, and is gone or not ready. */
function operatorOutage(reader: CacheReader, operator: OperatorProvider): Outage[] {
  const { provider: name, installedVersion, namespace } = operator;
  const unready = operator.conditionsOf("Ready").filter(isFalse);
  if (!installedVersion || (unready.length === 0 && reader.visibility(DEPLOYMENT, namespace) !== "listed")) return [];
  const installation = { name, controllers: [], kinds: kindsOf(reader, name) };
  return [{ object: operator, installation, operator, webhooks: [], since: earliest(timesOf(unready)) }];
}

function stoppedProviders(reader: CacheReader): Outage[] {
  const [installations, operated] = [installationsIn(reader), operatorProvidersIn(reader)];
  const seen = installations.flatMap((installation) => {
    const operator = operated.find(({ provider }) => provider === installation.name);
    return providerOutages(reader, installation).map((outage) => ({ ...outage, operator }));
  });
  const isUnseen = (operator: OperatorProvider) =>
    !seen.some((outage) => outage.operator === operator) &&
    !installations.some(({ name, controllers }) => name === operator.provider && controllers.length > 0);
  return [...seen, ...operated.filter(isUnseen).flatMap((operator) => operatorOutage(reader, operator))];
}

export const outagesIn = (reader: CacheReader): Outage[] => withWebhooks(reader, stoppedProviders(reader));

/** The providers all of whose Pods keep crashing. Only a clock can tell that one has stopped doing so: see `until`. */
export function crashLoopsIn(reader: CacheReader): Outage[] {
  const looping = installationsIn(reader).flatMap((installation) =>
    installation.controllers.flatMap((controller): Outage[] => {
      const loops = podsOf(reader, controller).map(crashLoopOf);
      const isCovered = installation.controllers.some((other) => other !== controller && standsIn(other, controller));
      if (loops.length === 0 || loops.includes(undefined) || isCovered) return [];
      return [{ object: controller.ref, installation, controller, crashLoop: loops[0], webhooks: [] }];
    }),
  );
  return looping.length > 0 ? withWebhooks(reader, looping).filter(({ crashLoop }) => crashLoop) : [];
}

function withWebhooks(reader: CacheReader, outages: Outage[]): Outage[] {
  for (const webhook of webhooksIn(reader)) {
    const { service, provider, problem, definedIn } = webhook;
    const backend = service && backendOf(reader, service);
    const object = backend?.deployment ? refTo(backend.deployment) : (service ?? definedIn);
    const isItsProvider = (outage: Outage) =>
      !backend?.deployment && outage.installation?.name === provider && outage.object.namespace === service?.namespace;
    const known = outages.find((outage) => objectKey(outage.object) === objectKey(object) || isItsProvider(outage));
    const fails =
      problem !== undefined ||
      known?.installation !== undefined ||
      backend?.state === "missing" ||
      backend?.state === "no-endpoints";
    if (!fails) continue;
    const outage = known ?? { object, webhooks: [] };
    if (!known) outages.push(outage);
    outage.webhooks.push({ ...webhook, backend });
    outage.since = earliest([outage.since, problem?.since]);
  }
  return outages;
}

/** The kinds whose status is frozen, or which cannot be read or written. */
export function kindsFrozenBy({ installation, controller, webhooks }: Outage): (GroupKind & { namespace?: string })[] {
  const own = installation?.kinds.map((kind) => ({ ...kind, namespace: controller?.onlyNamespace })) ?? [];
  return [...own, ...webhooks.flatMap(({ kinds }) => kinds)];
}
