import { listNames } from "@/lib/api/words";
import { pauseOf } from "@/lib/capi/model/pause";
import type { Resource } from "@/lib/capi/model/resource";
import { ANNOTATION, CAPI_GROUP, CLUSTER_CLASS } from "@/lib/capi/names";
import { flagAt } from "@/lib/kube/fields";
import { sameKind } from "@/lib/kube/identity";
import { hasAnnotation, type Fields } from "@/lib/kube/object";
import { missingSecrets } from "@/lib/moves/completeness";
import { namesakesOf } from "@/lib/moves/twins";
import { inView, noActiveTwin } from "./guards";
import { pauseObserved } from "./milestones";
import { classMoveGuards, moveGuards } from "./move-guards";
import { annotation, defineRemedy, guard, mention, nameOf } from "./remedy";
import { gitOpsWarnings, topologyWarnings } from "./warnings";

const SECRETS_PRESENT = {
  id: "secrets-present",
  text: "Its certificate authority and bootstrap Secrets are here. Refloat cannot see Secrets.",
};

const resuming = ({ object, group }: Resource): Fields => ({
  ...(group === CAPI_GROUP && flagAt(object, "spec.paused") && { spec: { paused: false } }),
  ...(hasAnnotation(object, ANNOTATION.paused) && annotation(ANNOTATION.paused, null)),
});

export const resume = defineRemedy({
  id: "resume",
  title: "Resume",
  verb: "Resume",
  destructive: false,
  standsAlone: true,
  propose(situation) {
    const { target, cluster } = situation;
    const isPaused = pauseOf(target) !== undefined;
    const waiting = target.subtree.filter(({ isDeleting }) => isDeleting).map(nameOf);
    const unrelated = cluster ? namesakesOf(cluster).unrelated.map(({ managementCluster }) => managementCluster) : [];
    return {
      cost: `Lets the controllers act on ${nameOf(target)} again. Every change, repair and deletion that waited starts at once.`,
      guards: [
        guard("paused", "It is paused", !isPaused && `${nameOf(target)} has no pause of its own`),
        ...(cluster ? [inView(situation), noActiveTwin(situation), ...moveGuards(cluster, situation)] : []),
        ...(sameKind(target, CLUSTER_CLASS) ? classMoveGuards(situation) : []),
      ],
      changes: isPaused ? [{ description: `Resume ${nameOf(target)}`, on: target, patch: resuming(target) }] : [],
      warnings: [
        ...(waiting.length > 0 ? [`The deletion of ${listNames(waiting)} will go ahead.`] : []),
        ...(unrelated.length > 0
          ? [
              mention(
                `${listNames(unrelated)} has a cluster of the same name on other servers. Make sure that it is not this one, moved and since rolled out.`,
                ...unrelated,
              ),
            ]
          : []),
        ...gitOpsWarnings(target),
        ...topologyWarnings(target, "If the Cluster's topology sets the pause annotation, it will come back."),
      ],
      acknowledgements: [
        {
          id: "no-copy-elsewhere",
          text: "No copy of this cluster runs in any other management cluster, and any paused copy will stay paused.",
        },
        ...(cluster && !missingSecrets(cluster) ? [SECRETS_PRESENT] : []),
      ],
    };
  },
  progress: (aftermath) => pauseObserved(aftermath, false),
});
