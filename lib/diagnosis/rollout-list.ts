import { isDeepStrictEqual } from "node:util";
import type { Rollout } from "@/lib/api/rollouts";
import { byAttention } from "./rollout-state";
import type { Unit } from "./unit";

/** The fleet's rollouts. */
export class RolloutList {
  /** Only the clusters that have any, so that listing them never walks the fleet. */
  private readonly byCluster = new Map<Unit, Rollout[]>();
  private sorted?: Rollout[];

  /** Stalled ones first, and the same array until one changes. */
  list(): Rollout[] {
    return (this.sorted ??= [...this.byCluster.values()].flat().sort(byAttention));
  }

  replace(cluster: Unit, rollouts: Rollout[]): void {
    if (isDeepStrictEqual(this.byCluster.get(cluster) ?? [], rollouts)) return;
    if (rollouts.length > 0) this.byCluster.set(cluster, rollouts);
    else this.byCluster.delete(cluster);
    this.sorted = undefined;
  }
}
