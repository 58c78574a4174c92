import { isFalse, isTrue, timesOf } from "@/lib/kube/conditions";
import { objectKey } from "@/lib/kube/identity";
import { latest } from "@/lib/kube/time";
import { Cluster } from "../model/cluster";
import type { Failure } from "../model/failure";
import { Machine } from "../model/machine";
import { follow } from "../model/read-cluster";
import { Resource, type Link } from "../model/resource";
import { CAPI_GROUP } from "../names";
import { conditionTypes, providerOf } from "../providers";
import { connectionOf } from "./connection";

export interface FailureAssessment {
  holder: Resource;
  failure: Failure;
  /** The objects that core may have copied the failure from. */
  sources: Link[];
  /**
   * `stale`: every source has recovered. `live`: the object or its source still fails.
   * `unproven`: no source reports it any more, yet recovery cannot be shown.
   */
  state: "stale" | "live" | "unproven";
}

const machineOf = (resource: Resource) => resource.ownerChain.find((ancestor) => ancestor instanceof Machine);

/** `status.ready` stays true through a failure, so it is never enough where conditions exist. */
const looksReady = (resource: Resource): boolean =>
  !resource.isDeleting &&
  !resource.conditionsOf("Ready", ...conditionTypes("serverReady")).some(isFalse) &&
  (resource.isProvisioned ?? resource.conditionsOf("Ready", "Available").some(isTrue));

/**
 * A server whose Node is healthy has outlived its failure, if its provider calls it ready or the Node has come back
 * since. A provider that stops reconciling after a failure leaves its own conditions as they were.
 */
export function isLeftoverOfProvider(resource: Resource): boolean {
  if (!resource.failure || resource.group === CAPI_GROUP) return false;
  const { ownerChain, children } = resource;
  const [node, cluster] = [machineOf(resource)?.node, ownerChain.at(-1)];
  // Without a connection, the Node's conditions may keep their last value.
  if (node?.state !== "healthy" || (cluster instanceof Cluster && connectionOf(cluster).state === "down")) return false;
  if (ownerChain.some(({ isDeleting }) => isDeleting) || !children.every(looksReady)) return false;
  const { neverClearsFailureOf = [], hasFinalError } = providerOf(resource);
  if (neverClearsFailureOf.includes(resource.kind)) return true;
  const isBack = (node.since ?? 0) > (latest(timesOf(resource.conditions.filter(isFalse))) ?? Infinity);
  return isBack || (looksReady(resource) && !hasFinalError(resource.object));
}

export const hasRecovered = (source: Resource): boolean =>
  source.failure ? isLeftoverOfProvider(source) : looksReady(source);

function sourcesOf(cluster: Cluster, holder: Resource, { copiedFrom }: Failure): Link[] {
  // With only a reason, or a message of core's own, any of the objects that it refers to may be the source.
  if (!copiedFrom) return holder.group === CAPI_GROUP ? holder.links : [];
  const linked = holder.links.find(({ ref }) => objectKey(ref) === objectKey(copiedFrom));
  return [linked ?? follow(cluster.reader, copiedFrom, (object) => new Resource(object))];
}

export function assessFailure(cluster: Cluster, holder: Resource): FailureAssessment | undefined {
  const { failure } = holder;
  if (!failure) return undefined;
  const sources = sourcesOf(cluster, holder, failure);
  const assessment = (state: FailureAssessment["state"]) => ({ holder, failure, sources, state });
  if (sources.length === 0) return assessment(isLeftoverOfProvider(holder) ? "stale" : "live");

  // Core copies failures from every referenced object, so if any still fails, a cleared failure would return at once.
  const inputs = [...sources, ...holder.links];
  if (inputs.some(({ state, target }) => state === "missing" || (target?.failure && !hasRecovered(target))))
    return assessment("live");
  const nodeIsFine = !(holder instanceof Machine) || holder.node.state === "healthy";
  const inView = inputs.every(({ target }) => target);
  return assessment(
    nodeIsFine && inView && sources.every(({ target }) => target && hasRecovered(target)) ? "stale" : "unproven",
  );
}

/** From Cluster API v1.11 on the fields are still copied, but no controller reads them. */
export const isIgnoredByCore = (holder: Resource): boolean => holder.group === CAPI_GROUP && holder.isModern;
