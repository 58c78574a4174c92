import { refusal } from "@/lib/api/problem";
import { Cluster } from "@/lib/capi/model/cluster";
import { follow } from "@/lib/capi/model/read-cluster";
import { Resource } from "@/lib/capi/model/resource";
import type { ObjectionTo } from "@/lib/diagnosis/offers";
import { nameOf } from "@/lib/kube/identity";
import { clearFailure } from "./clear-failure";
import { labelForMove } from "./label-for-move";
import { pause } from "./pause";
import { reconcileNow } from "./reconcile-now";
import type { Remedy } from "./remedy";
import { replaceMachine } from "./replace-machine";
import { restoreProvider } from "./restore-provider";
import { resume } from "./resume";
import { retryControlPlaneRemoval } from "./retry-control-plane-removal";
import { rollOut } from "./roll-out";
import { skipDrain } from "./skip-drain";
import { skipVolumeWait } from "./skip-volume-wait";

export const REMEDIES: readonly Remedy[] = [
  clearFailure,
  labelForMove,
  pause,
  reconcileNow,
  replaceMachine,
  restoreProvider,
  resume,
  retryControlPlaneRemoval,
  rollOut,
  skipDrain,
  skipVolumeWait,
];

export function remedyById(id: string): Remedy {
  const remedy = REMEDIES.find((candidate) => candidate.id === id);
  if (!remedy)
    throw refusal(
      400,
      "Bad request",
      `remedy: expected one of ${REMEDIES.map(({ id }) => id).join(", ")}, and got "${id}"`,
    );
  return remedy;
}

export const objectionTo: ObjectionTo = ({ remedy, object }, reader) => {
  const { preconditions } = remedyById(remedy);
  if (!preconditions) return undefined;
  const target = object instanceof Resource ? object : follow(reader, object, (found) => new Resource(found)).target;
  if (!target) return `${preconditions.caution(nameOf(object))}. It cannot be found.`;
  const top = target.ownerChain.at(-1);
  const cluster = top instanceof Cluster ? top : undefined;
  const failed = preconditions.check({ target, cluster, reader }).find(({ passed }) => !passed);
  // Advice is shown to tenants, who may not be told of another management cluster.
  const why = failed?.anonymous ?? failed?.detail;
  return (
    why && `${preconditions.caution(nameOf(target))}. ${why.charAt(0).toUpperCase()}${why.slice(1).replace(/\.$/, "")}.`
  );
};
