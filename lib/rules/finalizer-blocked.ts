import { listNames } from "@/lib/api/words";
import { hostOf } from "@/lib/capi/analysis/blocked-by";
import { saysResourceIsGone } from "@/lib/capi/analysis/cloud-errors";
import { awaitsFinalizer } from "@/lib/capi/analysis/event-errors";
import { errorsOn, reportsError, statesReason } from "@/lib/capi/analysis/status-errors";
import type { Cluster } from "@/lib/capi/model/cluster";
import { Machine } from "@/lib/capi/model/machine";
import type { Resource } from "@/lib/capi/model/resource";
import { CAPI_GROUP } from "@/lib/capi/names";
import { hasReason, isTrue, timesOf, type Condition } from "@/lib/kube/conditions";
import type { ObjectRef } from "@/lib/kube/identity";
import { latest, minutes } from "@/lib/kube/time";
import { howToReadLog, loggedErrorsIn, logStateOf, type LogState } from "./logs";
import { cite, citeConditions, defineRule, type Detection } from "./rule";
import { citeWarnings } from "./wording";

function adviceOn(
  resource: Resource,
  errors: Condition[],
  lost: ObjectRef | undefined,
  log: LogState | undefined,
): Pick<Detection, "advice" | "commands"> {
  const { kind, group, name, namespace, object } = resource;
  if (lost)
    return {
      advice: `The provider probably needs the ${lost.kind} and its credentials to finish. This happens when the namespace is deleted instead of the Cluster. Restore them if you can. Otherwise delete the servers in the cloud by hand before anyone removes a finalizer.`,
    };
  const { finalizers = [] } = object.metadata;
  if (errors.length > 0 && errors.every((error) => saysResourceIsGone(resource, error)) && finalizers.length > 0) {
    const patch = finalizers.length === 1 && [
      { op: "test", path: "/metadata/finalizers", value: finalizers },
      { op: "remove", path: "/metadata/finalizers" },
    ];
    const target = [`${kind.toLowerCase()}.${group}/${name}`, `--namespace=${namespace}`];
    return {
      advice: `The provider says that what it should delete is not found. Check in the cloud, in the right account and region, that nothing of ${name} remains: no server, disk or address. Only then remove the provider's finalizer with the command below. Refloat never runs it.`,
      commands: [patch ? ["patch", ...target, "--type=json", `--patch=${JSON.stringify(patch)}`] : ["edit", ...target]],
    };
  }
  const isCauseKnown = log ? log.state === "has-errors" : errors.length > 0;
  const where = isCauseKnown
    ? "Repair the cause in the message."
    : "Its status gives no reason, so read the log of the controller that owns the finalizer.";
  return {
    advice: `${where} Removing the finalizer would skip that controller's clean-up, and may abandon cloud resources.`,
  };
}

function toDetection(cluster: Cluster, resource: Resource): Detection {
  const finalizers = resource.object.metadata.finalizers ?? [];
  const isCore = resource.group === CAPI_GROUP;
  const errors = isCore ? [] : errorsOn(resource);
  const progress = resource.conditions.filter(hasReason("Deleted"));
  const groupKey = hostOf(resource) instanceof Machine ? `${resource.kind} ${finalizers.join()}` : undefined;
  // Cluster API deletes the cluster's infrastructure last. Deleting the namespace removes it first.
  const lost = groupKey && cluster.infrastructure?.state === "missing" ? cluster.infrastructure.ref : undefined;
  // Another project's finalizer is no business of the provider's log.
  const isHeldByProvider = finalizers.some((finalizer) => finalizer.includes(CAPI_GROUP));
  const log = !statesReason(resource) && isHeldByProvider ? logStateOf(cluster, resource, resource) : undefined;
  const unread = log?.state === "unread" ? howToReadLog(cluster, resource) : { evidence: [] };
  const held = finalizers.length > 0 ? `Held by the finalizer ${listNames(finalizers)}` : undefined;
  return {
    commands: unread.commands,
    object: resource,
    groupKey,
    since: latest([resource.deletingSince, resource instanceof Machine ? resource.deletion?.since : undefined]),
    lastProgress: latest(timesOf(progress)),
    waiting: errors.length > 0 ? undefined : `Waiting for the deletion of a ${resource.kind}`,
    // Nothing records when its last child went.
    undated: isCore || hostOf(resource) === resource,
    summary: {
      one: `The deletion of the ${resource.kind} does not finish`,
      many: `The deletion of {n} ${resource.kind}s does not finish`,
    },
    evidence: [
      ...loggedErrorsIn(log),
      ...citeConditions(resource, errors),
      ...(lost ? [cite(lost, `${lost.kind} ${lost.name} is already gone, although it should be deleted last`)] : []),
      {
        ...cite(resource, held ?? "Is marked for deletion, and still exists"),
        message: isHeldByProvider ? undefined : held,
      },
      ...(errors.length > 0 ? [] : citeConditions(resource, resource.conditionsOf("Deleting").filter(isTrue))),
      ...citeWarnings(cluster, [resource]),
      ...unread.evidence,
    ],
    ...adviceOn(resource, errors, lost, log),
    alsoBlocks: cluster.infrastructure?.target?.isDeleting ? [cluster.infrastructure.target] : undefined,
  };
}

export const finalizerBlocked = defineRule({
  id: "finalizer-blocked",
  scope: "cluster",
  category: "generic",
  explains: ["not-reconciled", "rollout-stalled", "unexplained"],
  patience: minutes(30),
  detect(cluster) {
    const deleting = cluster.resources.filter(awaitsFinalizer);
    // A provider keeps the cluster's infrastructure until all else has gone.
    const waitsForOthers = (it: Resource) =>
      it === cluster.infrastructure?.target && deleting.length > 1 && !reportsError(it);
    return deleting.filter((it) => !waitsForOthers(it)).map((resource) => toDetection(cluster, resource));
  },
});
