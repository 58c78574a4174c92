// Keeps a finding's advice and buttons in step with the guards. Someone who follows advice with kubectl meets no guard.
import type { RemedyId } from "@/lib/api/action-labels";
import type { Finding } from "@/lib/api/findings";
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import type { Cluster } from "@/lib/capi/model/cluster";
import { groupById } from "@/lib/kube/group-by";
import { displayName, objectKey } from "@/lib/kube/identity";
import type { Detection, Offer } from "@/lib/rules/rule";
import type { ClusterFacts } from "./cluster-facts";
import { stateOf } from "./cluster-state";
import type { Evaluation, UnitFindings } from "./evaluation";
import type { Fault } from "./fault";
import { replacementObstacles, REPLACING_REMEDIES } from "./replacement-obstacles";

/** The sentence that says why a remedy must not be run on an object as it is. Nothing if it may. */
export type ObjectionTo = (offer: Offer, reader: CacheReader) => string | undefined;

/** Asks the guards that the objects alone decide. It runs with the rules, so that what they read is tracked. */
export function withGuardedOffers(detection: Detection, reader: CacheReader, objectionTo: ObjectionTo): Detection {
  const { remedies, onceCleared } = detection;
  if (!remedies?.length && !onceCleared?.remedies?.length) return detection;
  const guarded = (offers: Offer[] = []) =>
    offers.map((offer) => ({ ...offer, objection: objectionTo(offer, reader) }));
  return {
    ...detection,
    remedies: guarded(remedies),
    onceCleared: onceCleared && { ...onceCleared, remedies: guarded(onceCleared.remedies) },
  };
}

/** The remedies without the guard `in-view`. */
const NEED_NO_VIEW: readonly RemedyId[] = ["pause", "reconcile-now"];
const WHILE_UNKNOWN = "Change nothing while the cluster's state is unknown. Repair what hides it first.";

/** A symptom keeps its offer if that acts on the cause's own Machine, as when a lost server takes its Node along. */
function offersOfSymptoms(causes: readonly Fault[], symptoms: readonly Fault[]): Offer[] {
  const offered = new Set(causes.flatMap(({ remedies }) => remedies.map(({ remedy }) => remedy)));
  const owners = new Set(causes.flatMap(({ ownerChain }) => ownerChain.map(objectKey)));
  return symptoms
    .flatMap(({ remedies }) => remedies)
    .filter(({ remedy }) => REPLACING_REMEDIES.includes(remedy) && !offered.has(remedy))
    .filter(({ object }) => owners.has(objectKey(object)));
}

/** Gives each finding its buttons, and the sentence that recommends each one or warns against it. */
export function withOffers(
  evaluation: Evaluation,
  facts: ClusterFacts | undefined,
  readCluster: () => Cluster | undefined,
): Evaluation {
  if (evaluation.states.every(({ fault }) => fault.remedies.length === 0)) return evaluation;
  const byFinding = groupById(evaluation.states, ({ findingId }) => findingId);
  const isUnknown = facts !== undefined && stateOf(facts, evaluation).state === "unknown";

  let obstacleTo: ((key: string) => string | undefined) | undefined;
  function objectionTo({ remedy, object, objection }: Offer): string | undefined {
    if (objection) return objection;
    if (isUnknown && !NEED_NO_VIEW.includes(remedy)) return WHILE_UNKNOWN;
    if (!REPLACING_REMEDIES.includes(remedy)) return undefined;
    obstacleTo ??= obstaclesIn(readCluster(), evaluation);
    const obstacle = obstacleTo(objectKey(object));
    return obstacle && `Replace no Machine as things stand. ${obstacle.replace(/\.$/, "")}.`;
  }

  function complete(finding: Finding): Finding {
    const isPending = finding.dueAt !== undefined;
    const states = byFinding.get(finding.id)?.filter(({ isDue }) => isDue !== isPending) ?? [];
    const faults = states.filter((it) => finding.clearedAt || it.undetectedAt === undefined).map(({ fault }) => fault);
    const causes = faults.filter(({ id }) => id === finding.id);
    const offers = [
      ...causes.flatMap(({ remedies }) => remedies),
      ...offersOfSymptoms(
        causes,
        faults.filter(({ id }) => id !== finding.id),
      ),
    ].map((offer) => ({ ...offer, objection: objectionTo(offer) }));

    // A finding that many Machines share gets one sentence for each remedy, and one warning.
    const sentences = [...groupById(offers, ({ remedy }) => remedy).values()].flatMap((alike) => [
      alike.find(({ objection }) => !objection)?.advice,
      alike.find(({ objection }) => objection)?.objection,
    ]);
    // While it is pending, an error may be retried at once, which is harmless, and so may a wait whose cause has just
    // been repaired. No other remedy is offered yet.
    const isWorthRetrying = states.some(({ fault, delayedUntil }) => fault.waiting === undefined || delayedUntil);
    const isEarly = ({ remedy }: Offer) => isPending && (remedy !== "reconcile-now" || !isWorthRetrying);
    const remedies = offers
      .filter((offer) => !offer.objection && !isEarly(offer) && !finding.stale)
      .map(({ remedy, object }) => ({
        remedy,
        managementCluster: finding.managementCluster,
        object: displayName(object),
      }));
    return {
      ...finding,
      advice: [...new Set([finding.advice, ...sentences.filter(Boolean)])].join(" "),
      remedies: [...new Map(remedies.map((it) => [`${it.remedy} ${it.object}`, it])).values()],
    };
  }

  const completeAll = <Listed extends UnitFindings>(listed: Listed): Listed => ({
    ...listed,
    findings: listed.findings.map(complete),
  });
  return { ...completeAll(evaluation), pending: completeAll(evaluation.pending) };
}

function obstaclesIn(cluster: Cluster | undefined, evaluation: Evaluation): (key: string) => string | undefined {
  if (!cluster) return () => undefined;
  const resources = new Map(cluster.resources.map((resource) => [resource.key, resource]));
  const obstacleTo = replacementObstacles(cluster, evaluation);
  return (key) => {
    const target = resources.get(key);
    return target && obstacleTo(target);
  };
}
