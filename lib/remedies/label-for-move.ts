import { listNames } from "@/lib/api/words";
import { CLUSTER, LABEL } from "@/lib/capi/names";
import { providerOf } from "@/lib/capi/providers";
import { keyOf, refTo, sameKind } from "@/lib/kube/identity";
import { CRD } from "@/lib/kube/kinds";
import { hasLabel, type KubeObject } from "@/lib/kube/object";
import { describeReason, labelHelps, planMove } from "@/lib/moves/left-behind";
import { defineRemedy, guard, nameOf } from "./remedy";
import { gitOpsWarnings } from "./warnings";

const detachStepOf = (object: KubeObject) => providerOf(refTo(object)).detachStep?.(object);

export const labelForMove = defineRemedy({
  id: "label-for-move",
  title: "Label for a move",
  verb: "Add label",
  destructive: false,
  readsEverything: true,
  propose({ target, reader }) {
    const isCrd = sameKind(target, CRD);
    const label = isCrd ? LABEL.clusterctl : LABEL.move;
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
});
