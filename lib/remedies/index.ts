import { clearFailure } from "./clear-failure";
import { pause } from "./pause";
import { reconcileNow } from "./reconcile-now";
import type { Remedy } from "./remedy";
import { replaceMachine } from "./replace-machine";
import { resume } from "./resume";
import { retryControlPlaneRemoval } from "./retry-control-plane-removal";
import { rollOut } from "./roll-out";
import { skipDrain } from "./skip-drain";
import { skipVolumeWait } from "./skip-volume-wait";

export const REMEDIES: readonly Remedy[] = [
  clearFailure,
  pause,
  reconcileNow,
  replaceMachine,
  resume,
  retryControlPlaneRemoval,
  rollOut,
  skipDrain,
  skipVolumeWait,
];
