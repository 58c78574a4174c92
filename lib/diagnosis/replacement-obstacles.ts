// What would keep a Machine's deletion from finishing, or its successor from coming. The remedies that replace Machines
// refuse on this, and findings drop their offers on it, so the two agree.
import type { RemedyId } from "@/lib/api/action-labels";
import { hostOf } from "@/lib/capi/analysis/blocked-by";
import { cannotReachCloud, providerErrorsOf } from "@/lib/capi/analysis/provider-errors";
import type { Cluster } from "@/lib/capi/model/cluster";
import { ControlPlane } from "@/lib/capi/model/control-plane";
import { Machine } from "@/lib/capi/model/machine";
import { MachineDeployment, MachineGroup, MachineSet } from "@/lib/capi/model/machine-group";
import type { Resource } from "@/lib/capi/model/resource";
import { ANNOTATION } from "@/lib/capi/names";
import { describeCondition, isFalse } from "@/lib/kube/conditions";
import { objectKey } from "@/lib/kube/identity";
import { annotationOf } from "@/lib/kube/object";
import { ruleOf, type RuleId } from "@/lib/rules";
import { canExplain } from "./causes";
import type { Evaluation } from "./evaluation";
import { isA, type Fault } from "./fault";
import { stillCounts } from "./fault-state";

export const REPLACING_REMEDIES: readonly RemedyId[] = ["replace-machine", "roll-out", "retry-control-plane-removal"];

/** The steps of a new Machine, each by the rule that reports it as stalled. */
const STALLS: readonly string[] = ["bootstrap-stalled", "provisioning-stalled", "node-not-joined"] satisfies RuleId[];
/** These report that a group, or its controller, makes no Machine that lasts. */
const IDLE: readonly string[] = ["not-reconciled", "rollout-stalled"] satisfies RuleId[];

/** Rules declare what they explain, so a new rule counts here without being named. */
const stopsNewMachines = (fault: Fault): boolean =>
  [...STALLS, ...IDLE].includes(fault.rule) ||
  isA("loop", fault) ||
  STALLS.some((stall) => canExplain(fault.rule, stall));

interface PlacedFault {
  fault: Fault;
  /** Its object. For a cause outside the cluster's tree, such as a missing Secret, what that holds up. */
  on: Resource;
  isOutside: boolean;
}

function place(cluster: Cluster, faults: readonly Fault[]): PlacedFault[] {
  const resources = new Map(cluster.resources.map((resource) => [resource.key, resource]));
  return faults.flatMap((fault) => {
    // A loop is reported on the health check that drives it.
    const own = isA("loop", fault) ? undefined : resources.get(objectKey(fault.ownerChain[0]));
    const places = own ? [own] : fault.blocks.flatMap((key) => resources.get(key) ?? []);
    return places.map((on) => ({ fault, on, isOutside: !own }));
  });
}

/** Advice is shown to tenants, so an object outside the cluster's namespace is not named. */
function describe({ namespace }: Cluster, { rule, ownerChain: [object], summary }: Fault): string {
  if (object.namespace === namespace) return `${summary.one} (${object.kind} ${object.name})`;
  return ruleOf(rule)?.tenantSummary ?? `The rule ${rule} reports a fault outside the cluster's namespace`;
}

/** The group that makes the next Machine, and those above it. */
function makersFor(target: Resource): Resource[] {
  const group = target instanceof Machine ? target.parent : target;
  const maker = group instanceof MachineDeployment ? (group.currentSet ?? group) : group;
  const chain = (maker instanceof MachineSet ? maker.successorSet : maker)?.ownerChain ?? [];
  return chain.filter((owner) => owner instanceof MachineGroup);
}

/** No rule reports this while the MachineSet has an unhealthy Machine, which is the deeper trouble. */
function whyIdle(maker: Resource | undefined): string | undefined {
  if (!(maker instanceof MachineSet)) return undefined;
  const { name, machines, desired = 0, object } = maker;
  if (annotationOf(object, ANNOTATION.disableMachineCreate) === "true")
    return `MachineSet ${name} makes no Machines. Remove its annotation ${ANNOTATION.disableMachineCreate} first`;
  if (machines.length >= desired) return undefined;
  const [said] = [...maker.conditionsOf("MachinesCreated").filter(isFalse), ...maker.scalingConditions];
  return `MachineSet ${name} has made only ${machines.length} of its ${desired} Machines${said ? ` (${describeCondition(said)})` : ""}. Wait until it has made the rest, or repair what stops it`;
}

/** Whether `part` would be held by the same finalizers or hooks as an object whose deletion is stuck. */
function wouldHangLike(stuck: Resource, part: Resource): boolean {
  if (stuck.kind !== part.kind) return false;
  const deletion = stuck instanceof Machine ? stuck.deletion : undefined;
  if (deletion && deletion.stage !== "teardown")
    return part instanceof Machine && deletion.hooks.some((hook) => part.hooks.includes(hook));
  const { finalizers = [] } = stuck.object.metadata;
  return finalizers.length > 0 && finalizers.every((it) => part.object.metadata.finalizers?.includes(it));
}

/**
 * Gives the function that says what stands in the way of replacing a Machine, or all Machines of a group.
 * A pending fault counts, because a deletion cannot be called back once it falls due. A normal wait does not.
 */
export function replacementObstacles(
  cluster: Cluster,
  { states, outer }: Pick<Evaluation, "states" | "outer">,
): (target: Resource) => string | undefined {
  const frozenBy = outer.filter(stillCounts).find(({ fault }) => fault.marksUnknown)?.fault;
  const faults = states
    .filter(stillCounts)
    .flatMap(({ fault, isDue }) => (fault.isBlocking && (isDue || !fault.waiting) ? fault : []));
  const placed = place(cluster, faults);
  const stopping = placed.filter(({ fault }) => stopsNewMachines(fault));
  const shared = stopping.find(({ on }) => on === cluster || on.ownerChain.at(-2) === cluster.infrastructure?.target);
  // The fault for which a Machine is being replaced stays open meanwhile, and says nothing of its deletion.
  const stuck = placed.filter(
    ({ on, fault }) => hostOf(on) instanceof Machine && (fault.since ?? 0) >= (on.deletingSince ?? Infinity),
  );
  const unreachable = new Map(
    providerErrorsOf(cluster).flatMap((error) => (cannotReachCloud(error) ? [[hostOf(error.holder), error]] : [])),
  );

  /** Kept by group, because each of its thousands of Machines may be offered for replacement. */
  const byMaker = new Map<Resource | undefined, { lasting: PlacedFault[]; replaceable: PlacedFault[] }>();
  function inGroup(makers: Resource[]) {
    const [maker] = makers;
    const known = byMaker.get(maker);
    if (known) return known;
    // While a control plane has a member to remove, its own errors are about that removal.
    const isRemoving = maker instanceof ControlPlane && maker.hasSurplus;
    const found = stopping.filter(({ on, isOutside }) => {
      const host = hostOf(on);
      if (host instanceof Machine) return host.parent === maker && !host.nodeName && !host.isDeleting;
      return makers.includes(on) && (isOutside || !isRemoving);
    });
    const isReplaceable = ({ fault }: PlacedFault) => fault.remedies.some(({ remedy }) => remedy === "replace-machine");
    const sorted = { lasting: found.filter((it) => !isReplaceable(it)), replaceable: found.filter(isReplaceable) };
    byMaker.set(maker, sorted);
    return sorted;
  }

  return (target) => {
    const makers = makersFor(target);
    const { lasting, replaceable } = inGroup(makers);
    const isOnOther = ({ on }: PlacedFault) => hostOf(on) !== target || !(target instanceof Machine);
    // Machines that have all failed to start must not keep each other from being replaced.
    const neverJoined = target instanceof Machine && !target.nodeName;
    const fault =
      frozenBy ??
      (
        shared ??
        lasting.find(isOnOther) ??
        (neverJoined ? undefined : replaceable[0]) ??
        stuck.find(({ on }) => target.subtree.some((part) => part !== on && wouldHangLike(on, part)))
      )?.fault;
    if (fault)
      return `Another fault would stop the deletion or the new Machine. Repair it first: ${describe(cluster, fault)}`;
    const [said] = (target instanceof Machine && unreachable.get(target)?.conditions) || [];
    if (said)
      return `Its provider cannot reach the server, so the deletion would hang. Repair this first: ${describeCondition(said)}`;
    return whyIdle(makers[0]);
  };
}
