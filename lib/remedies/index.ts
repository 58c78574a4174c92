import { refusal } from "@/lib/api/problem";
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
