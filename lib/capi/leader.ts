import { textAt } from "@/lib/kube/fields";
import type { KubeObject } from "@/lib/kube/object";
import type { Controller } from "./controllers";
import { leaseOf, podsOf } from "./installations";
import type { Reader } from "./reader";

/** A Lease goes on naming a holder that has died, so only one of the controller's present Pods counts. */
export function leaderOf(reader: Reader, controller: Controller): KubeObject | undefined {
  const holder = textAt(leaseOf(reader, controller.ref), "spec.holderIdentity")?.split("_")[0];
  return podsOf(reader, controller).find(({ metadata }) => metadata.name === holder);
}
