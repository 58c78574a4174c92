import { isCapiGroup } from "@/lib/capi/names";
import { providerOf } from "@/lib/capi/providers";
import { timeAt } from "@/lib/kube/fields";
import { groupById } from "@/lib/kube/group-by";
import { keyOf, refTo } from "@/lib/kube/identity";
import { minutes } from "@/lib/kube/time";
import { describeReason, labelHelps, planMove, type Reason, type Stranded } from "@/lib/moves/left-behind";
import { cite, defineRule, offer, type Detection } from "./rule";

const ADVICE: Record<Reason["why"], string> = {
  "kind-not-listed":
    "clusterctl lists only the kinds whose CRD has the label clusterctl.cluster.x-k8s.io, whatever labels their objects carry. Label the CRD, or create the objects on the target before you move.",
  "not-selected":
    "A reference is no edge in clusterctl's graph. Give the object the label clusterctl.cluster.x-k8s.io/move, or create it on the target before you move.",
  "other-namespace": "Create it on the target before you move. A label changes nothing there.",
  "owner-stays":
    "clusterctl copies an object only after all its owners, and skips it without an error otherwise. Create the owner on the target. More labels change nothing.",
};

const CITED = 5;

function isForeign(stranded: Stranded): boolean {
  const { group } = refTo(stranded.object);
  return labelHelps(stranded) && group !== "" && !isCapiGroup(group);
}

function toDetection(
  managementCluster: string,
  namespace: string,
  [first, ...more]: [Stranded, ...Stranded[]],
): Detection {
  const all = [first, ...more];
  const cause = refTo(first.cause);
  const [detach] = labelHelps(first)
    ? all.flatMap(({ object }) => providerOf(refTo(object)).detachStep?.(object) ?? [])
    : [];
  const what = first.reason.why === "kind-not-listed" ? `every ${first.object.kind}` : `${cause.kind} ${cause.name}`;
  return {
    object: cause,
    since: timeAt(first.object, "metadata.creationTimestamp"),
    // An old object is stranded from the moment that its owner changes or goes, which nothing records.
    // No controller adopts an object of another project, so that one has been stranded all along.
    undated: !isForeign(first),
    summary: `A move would leave ${what} behind, without an error`,
    evidence: all.slice(0, CITED).flatMap((stranded) => {
      const { object, neededBy } = stranded;
      const stays = cite(
        refTo(object),
        `${object.kind} ${object.metadata.name} stays because ${describeReason(stranded)}`,
      );
      return neededBy ? [stays, cite(neededBy.ref, `${neededBy.path} names ${object.metadata.name}`)] : [stays];
    }),
    advice: `${ADVICE[first.reason.why]}${detach ? ` Before you add a label, ${detach.description}, or the move may delete it in the cloud too.` : ""}`,
    remedies: labelHelps(first) ? [offer("label-for-move", cause)] : [],
    clusters: [...new Set(all.flatMap(({ clusters }) => [...clusters]))]
      .sort()
      .map((name) => ({ managementCluster, namespace, name })),
  };
}

export const moveLeavesBehind = defineRule({
  id: "move-leaves-behind",
  scope: "namespace",
  severity: "info",
  tenantSummary: "A move would leave something behind, without an error",
  // Objects lack an owner for a while whenever a cluster is created, upgraded or deleted.
  patience: minutes(5),
  detect({ reader, namespace }) {
    const byCause = groupById(planMove(reader, namespace).stranded, ({ cause }) => keyOf(cause));
    return [...byCause.values()].map((group) => toDetection(reader.managementCluster, namespace, group));
  },
});
