import { listNames } from "@/lib/api/words";
import { Resource } from "@/lib/capi/model/resource";
import { CLUSTER, LABEL } from "@/lib/capi/names";
import { providerOf } from "@/lib/capi/providers";
import { keyOf, nameOf, objectKey, refTo, sameKind, type ObjectRef } from "@/lib/kube/identity";
import { CRD, kindDefinedBy } from "@/lib/kube/kinds";
import { hasLabel, type KubeObject } from "@/lib/kube/object";
import { describeReason, labelHelps, planMove } from "@/lib/moves/left-behind";
import { moveLeavesBehind } from "@/lib/rules/move-leaves-behind";
import { milestone } from "./milestones";
import { defineRemedy, guard, type Change } from "./remedy";
import { gitOpsWarnings } from "./warnings";

const labelFor = (target: ObjectRef): string => (sameKind(target, CRD) ? LABEL.clusterctl : LABEL.move);

/** The label comes last, so that a plan that fails halfway leaves nothing that a move would harm. */
function withLabel(detaching: readonly Change[], target: Resource, label: string): Change[] {
  // A second write to the same object would meet the resourceVersion that the first has changed.
  const own = detaching.find(({ on }) => on.key === target.key);
  const description = own ? `${own.description}, and label it` : `Label ${nameOf(target)}`;
  const patch = { ...own?.patch, metadata: { labels: { [label]: "" } } };
  return [...detaching.filter((change) => change !== own), { description, on: target, patch }];
}

export const labelForMove = defineRemedy({
  id: "label-for-move",
  title: "Label for a move",
  verb: "Add label",
  destructive: false,
  // Move readiness offers it at once, while the advisory may still be pending.
  standsAlone: true,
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
    // Once its kind is listed, an object that nothing needs moves too, if it is labelled or owned.
    const kind = isCrd ? kindDefinedBy(target.object) : undefined;
    const mayMove = (object: KubeObject) =>
      namespaces.has(object.metadata.namespace ?? "") &&
      (object.metadata.ownerReferences || [object, target.object].some((it) => hasLabel(it, LABEL.move)));
    const moving = new Set([...objects, ...(kind ? reader.ofKind(kind).filter(mayMove) : [])]);
    const detaching = [...moving].flatMap((object): Change[] => {
      const [on, step] = [new Resource(object), providerOf(refTo(object)).detachStep?.(object)];
      return step ? [{ description: `On ${nameOf(on)}, ${step.description}`, on, patch: step.patch }] : [];
    });
    const detached = listNames(detaching.map(({ on }) => nameOf(on)));
    const acknowledgements = [
      objects.some(({ metadata }) => metadata.namespace) && {
        id: "deleted-on-source",
        text: "A move deletes what it takes from the source, and nothing that stays there needs it.",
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
      changes: withLabel(detaching, target, label),
      warnings: [
        ...(detached
          ? [
              `This also detaches ${detached}, which a move might otherwise delete in the cloud. Deleting such an object then leaves its cloud resource behind.`,
            ]
          : []),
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
