import { healthOf, isSettled } from "@/lib/capi/analysis/health";
import { isBeyondRetry } from "@/lib/capi/analysis/provider-errors";
import { errorsOn } from "@/lib/capi/analysis/status-errors";
import { controllersOf, isLeftOutBy } from "@/lib/capi/management/controllers";
import { isRunning } from "@/lib/capi/management/installations";
import { MachineDeployment } from "@/lib/capi/model/machine-group";
import { ANNOTATION, isCapiGroup, PROVIDER } from "@/lib/capi/names";
import { nameOf, sameKind, type GroupKind } from "@/lib/kube/identity";
import { hasAnnotation } from "@/lib/kube/object";
import { notPaused } from "./guards";
import { milestone } from "./milestones";
import { annotation, defineRemedy, guard, type Subject } from "./remedy";

const REQUESTED_AT = "refloat.io/reconcile-requested-at";

export const isReconciledKind = (kind: GroupKind): boolean =>
  isCapiGroup(kind.group) && !sameKind(kind, PROVIDER) && !kind.kind.endsWith("Template");

const hasController = ({ target, cluster }: Subject): boolean => cluster !== undefined || isReconciledKind(target);

export const reconcileNow = defineRemedy({
  id: "reconcile-now",
  title: "Reconcile now",
  verb: "Wake the controller",
  destructive: false,
  standsAlone: true,
  preconditions: {
    caution: (name) => `Waking the controller of ${name} would not help`,
    check(subject) {
      const { target, reader } = subject;
      const controllers = controllersOf(reader, target);
      return [
        notPaused(subject),
        guard(
          "wakes",
          "An annotation wakes its controller",
          !hasController(subject) && `No Cluster API controller reconciles a ${target.kind}`,
          hasAnnotation(target.object, ANNOTATION.managedBy) &&
            "It is managed from outside, so its controller ignores it",
          isLeftOutBy(controllers, target.object) && "No controller is set to watch it",
          controllers.length > 0 && !controllers.some(isRunning) && "Its provider is not running",
          isBeyondRetry(target) && "Its provider does not retry a server in this state",
        ),
      ];
    },
  },
  propose: ({ target, stamp }) => ({
    cost: `Annotates ${nameOf(target)}, so that its controller tries again now instead of up to 17 minutes from now. It repairs nothing by itself.`,
    guards: [],
    changes: [{ description: `Annotate ${nameOf(target)}`, on: target, patch: annotation(REQUESTED_AT, stamp) }],
    warnings:
      target instanceof MachineDeployment ? ["It passes the annotation on to its MachineSet. No Machine changes."] : [],
  }),
  // No controller confirms a reconcile, so the goal is the end of whatever it was woken for.
  progress({ target, baseline, isFaultPresent }) {
    if (isFaultPresent !== undefined) return [milestone("The fault has cleared", !isFaultPresent)];
    const isWell = target !== undefined && isSettled(healthOf(target)) && errorsOn(target).length === 0;
    return [milestone(`${nameOf(baseline.target)} is ready, and reports no error`, isWell)];
  },
});
