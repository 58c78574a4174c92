import { listNames } from "@/lib/api/words";
import { CLUSTER, LABEL } from "@/lib/capi/names";
import { providerOf } from "@/lib/capi/providers";
import { keyOf, objectKey, refTo, sameKind, type ObjectRef } from "@/lib/kube/identity";
import { CRD, kindDefinedBy } from "@/lib/kube/kinds";
import { hasLabel, type KubeObject } from "@/lib/kube/object";
import { describeReason, labelHelps, planMove } from "@/lib/moves/left-behind";
import { moveLeavesBehind } from "@/lib/rules/move-leaves-behind";
import { milestone } from "./milestones";
import { defineRemedy, guard, nameOf } from "./remedy";
import { gitOpsWarnings } from "./warnings";

const detachStepOf = (object: KubeObject) => providerOf(refTo(object)).detachStep?.(object);

const labelFor = (target: ObjectRef): string => (sameKind(target, CRD) ? LABEL.clusterctl : LABEL.move);

export const labelForMove = defineRemedy({
  id: "label-for-move",
  title: "Label for a move",
  verb: "Add label",
  destructive: false,
  readsEverything: true,
  propose({ target, reader }) {
    const isCrd = sameKind(target, CRD);
    const label = labelFor(target);
    const namespaces = new Set(reader.ofKind(CLUSTER).map(({ metadata }) => metadata.namespace ?? ""));
    const stranded = [...namespaces]
      .flatMap((namespace) => planMove(reader, namespace).stranded)
      .filter(({ cause }) => keyOf(cause) === target.key);
    const futile = stranded.find((entry) => !labelHelps(entry));
    const objects = stranded.map(({ object }) => object);
    const atRisk = objects.filter(detachStepOf).map(({ kind, metadata }) => `${kind} ${metadata.name}`);
    const detach = [...new Set(objects.flatMap((object) => detachStepOf(object) ?? []))].join(" and ");
    const acknowledgements = [
      objects.some(({ metadata }) => metadata.namespace) && {
        id: "deleted-on-source",
        text: "A move deletes what it takes from the source, and nothing that stays there needs it.",
      },
      atRisk.length > 0 && {
        id: "cloud-resource",
        text: `Deleting ${listNames(atRisk)} on the source may delete it in the cloud too. I will ${detach} before I move.`,
      },
      isCrd && { id: "target-has-crd", text: "The target will have this CRD. Without it, a move fails halfway." },
    ];
    return {
      cost: `Adds the label ${label} to ${nameOf(target)}. Nothing happens until the next clusterctl move, which then ${isCrd ? "lists this kind" : "takes it along"}.`,
      guards: [
        guard(
          "unlabelled",
          "It does not have the label yet",
          hasLabel(target.object, label) && "It has the label already",
        ),
        guard(
          "helps",
          "A move would leave it behind for want of this label",
          stranded.length === 0 && "A move leaves nothing behind on its account",
          futile && `It would stay all the same: ${describeReason(futile)}`,
        ),
      ],
      changes: [
        { description: `Label ${nameOf(target)}`, on: target, patch: { metadata: { labels: { [label]: "" } } } },
      ],
      warnings: [
        ...(isCrd ? ["Installing the CRD again may drop the label."] : []),
        ...(isCrd && hasLabel(target.object, LABEL.move)
          ? ["The CRD has the move label too, so every object of this kind in a namespace will move."]
          : []),
        ...(isCrd && hasLabel(target.object, LABEL.provider)
          ? ['The CRD has a provider label too, so "clusterctl delete --include-crd" will select it.']
          : []),
        ...gitOpsWarnings(target, "may drop a label that the repository lacks"),
      ],
      acknowledgements: acknowledgements.filter((acknowledgement) => acknowledgement !== false),
    };
  },
  // Labelling a CRD only makes clusterctl list the kind. Each of its objects must still be selected.
  progress({ target, baseline, reader, diagnosis }) {
    const kind = target && sameKind(target, CRD) ? kindDefinedBy(target.object) : undefined;
    const isConcerned = (ref: ObjectRef) =>
      objectKey(ref) === objectKey(baseline.target) || (kind !== undefined && sameKind(ref, kind));
    const left = diagnosis
      .unitsDetecting(moveLeavesBehind.id)
      .filter(({ managementCluster }) => managementCluster === reader.managementCluster)
      .flatMap(({ faults }) => faults)
      .find(
        ({ rule, ownerChain, evidence }) =>
          rule === moveLeavesBehind.id && [ownerChain[0], evidence[0]?.object].some((ref) => ref && isConcerned(ref)),
      );
    const isLabelled = target !== undefined && hasLabel(target.object, labelFor(target));
    return [
      milestone(`${nameOf(baseline.target)} has the label`, isLabelled),
      milestone(
        `A move would take ${kind ? `every ${kind.kind}` : "it"} along`,
        isLabelled && !left,
        left?.evidence[0]?.detail,
      ),
    ];
  },
});
