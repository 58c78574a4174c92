import { isBeyondRetry } from "@/lib/capi/analysis/provider-errors";
import { controllersOf, isLeftOutBy } from "@/lib/capi/management/controllers";
import { MachineDeployment } from "@/lib/capi/model/machine-group";
import { ANNOTATION } from "@/lib/capi/names";
import { hasAnnotation } from "@/lib/kube/object";
import { inView, notPaused } from "./guards";
import { annotation, defineRemedy, guard, nameOf } from "./remedy";

export const reconcileNow = defineRemedy({
  id: "reconcile-now",
  title: "Reconcile now",
  verb: "Wake the controller",
  destructive: false,
  propose(situation) {
    const { target, reader, stamp } = situation;
    const patch = annotation("refloat.io/reconcile-requested-at", stamp);
    return {
      cost: `Annotates ${nameOf(target)}, so that its controller tries again now instead of up to 17 minutes from now. It repairs nothing by itself.`,
      guards: [
        inView(situation),
        notPaused(situation),
        guard(
          "wakes",
          "An annotation wakes its controller and changes nothing else",
          hasAnnotation(target.object, ANNOTATION.managedBy) &&
            "It is managed from outside, so its controller ignores it",
          isLeftOutBy(controllersOf(reader, target), target.object) && "No controller is set to watch it",
          isBeyondRetry(target) && "Its provider does not retry a server in this state",
          target instanceof MachineDeployment && "A MachineDeployment passes its annotations on to its MachineSets",
        ),
      ],
      changes: [{ description: `Annotate ${nameOf(target)}`, on: target, patch }],
    };
  },
});
