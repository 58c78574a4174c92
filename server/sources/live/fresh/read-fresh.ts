import { referencesOf } from "@/lib/capi/model/references";
import { CLUSTER, isCapiGroup, PROVIDER } from "@/lib/capi/names";
import { sameKind } from "@/lib/kube/identity";
import { DEPLOYMENT, EVENT, SECRET } from "@/lib/kube/kinds";
import type { KubeObject } from "@/lib/kube/object";
import { withClockSkew, type ReadProblem } from "@/lib/kube/sync-status";
import type { Reading, ReadOptions } from "../../source";
import { Catalog } from "../catalog/catalog";
import { CRDS, planSubscriptions, type Subscription } from "../catalog/plan";
import type { ApiClient } from "../client/api-client";
import { ApiError, NO_CLUSTER_API } from "../client/api-error";
import type { Timing } from "../timing";
import { Survey } from "./survey";

/** Cuts a plan down to one namespace, the providers, and the kinds that the objects read so far refer to elsewhere. */
function narrowTo(
  namespace: string,
  plan: readonly Subscription[],
  objects: readonly KubeObject[],
  providerNamespaces: readonly string[],
): Subscription[] {
  const elsewhere = objects
    .flatMap(referencesOf)
    .map(({ target }) => target)
    .filter((target) => target.namespace !== "" && target.namespace !== namespace);

  return plan.flatMap((subscription) => {
    const { kind, namespace: limit } = subscription;
    if (!kind.namespaced || sameKind(kind, DEPLOYMENT) || sameKind(kind, PROVIDER)) return [subscription];
    if (limit !== undefined && providerNamespaces.includes(limit)) return [subscription];
    const wanted = new Set([
      namespace,
      ...elsewhere.filter((target) => sameKind(target, kind)).map((target) => target.namespace),
      // An identity's Secret lies beside its provider.
      ...(sameKind(kind, EVENT) || sameKind(kind, SECRET) ? providerNamespaces : []),
    ]);
    return [...wanted].filter((one) => (limit ?? one) === one).map((one) => ({ ...subscription, namespace: one }));
  });
}

interface Extent extends ReadOptions {
  namespace: string | undefined;
  /** The namespaces that the source is limited to. */
  namespaces: readonly string[] | undefined;
}

const noClusterApi = () => new ApiError(NO_CLUSTER_API.failure, NO_CLUSTER_API.message);

const lost = (problem: ReadProblem, { namespaces }: Extent): Reading => ({
  objects: [],
  syncStatus: { state: "lost", problem, kinds: [], namespaces, seesAllCrds: false },
});

/** The whole answer, unless there are Clusters and so more to read. */
async function probeClusters(survey: Survey, extent: Extent): Promise<Reading | undefined> {
  const { namespace, namespaces } = extent;
  const kind = (await survey.discover((group) => group === CLUSTER.group)).find((found) => sameKind(found, CLUSTER));
  if (!kind) throw noClusterApi();
  const isInReach = namespace === undefined || (namespaces?.includes(namespace) ?? true);
  if (isInReach && (await survey.list({ kind, namespace, optional: false })).objects.length > 0) return undefined;
  return {
    objects: [],
    syncStatus: { state: "connected", kinds: survey.syncStatuses, namespaces, seesAllCrds: false },
  };
}

/** In rounds, as the watches would find them: each list may name further kinds and namespaces. */
async function readAll(survey: Survey, extent: Extent): Promise<Reading> {
  const { namespace, namespaces } = extent;
  const catalog = new Catalog(() => {});
  const crds = await survey.list(CRDS);
  if (crds.problem && ["unreachable", "timeout"].includes(crds.problem.cause)) return lost(crds.problem, extent);
  const discovered = crds.problem && (await survey.discover(isCapiGroup));
  const askedGroups = new Set<string>();

  for (let found = crds.objects; ;) {
    for (const object of found) catalog.put(object);
    for (const group of catalog.otherGroups()) {
      if (!discovered || askedGroups.has(group)) continue;
      askedGroups.add(group);
      // Some other project's broken API leaves only its own kinds unlisted.
      discovered.push(...(await survey.discover((other) => other === group).catch(() => [])));
    }
    const kinds = catalog.customKinds(discovered);
    if (!kinds.some(({ kind }) => sameKind(kind, CLUSTER))) throw noClusterApi();
    const providers = catalog.providerNamespaces();
    const whole = planSubscriptions(kinds, providers, namespaces);
    const plan = namespace === undefined ? whole : narrowTo(namespace, whole, survey.objects, providers);
    const pending = plan.filter((subscription) => !survey.has(subscription));
    if (pending.length === 0) break;
    found = (await Promise.all(pending.map((one) => survey.list(one)))).flatMap(({ objects }) => objects);
  }
  const { objects, syncStatuses } = survey;
  return { objects, syncStatus: { state: "connected", kinds: syncStatuses, namespaces, seesAllCrds: !crds.problem } };
}

export async function readFresh(client: ApiClient, timing: Timing, extent: Extent): Promise<Reading> {
  const attempt = async <Result>(deadline: number, read: (survey: Survey, extent: Extent) => Promise<Result>) => {
    const survey = new Survey(client, deadline, extent.knownCrds);
    return read(survey, extent).catch((error: unknown) => lost(survey.problemOf(error), extent));
  };
  const early = extent.onlyIfClusters ? await attempt(timing.probeDeadline, probeClusters) : undefined;
  const deadline = extent.namespace === undefined ? timing.everythingDeadline : timing.namespaceDeadline;
  const { objects, syncStatus } = early ?? (await attempt(deadline, readAll));
  return { objects, syncStatus: withClockSkew(syncStatus, client.clock.skew) };
}
