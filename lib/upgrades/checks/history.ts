import type { ClusterId } from "@/lib/api/clusters";
import { clusterKey } from "@/lib/api/vocabulary";
import { timestamp } from "@/lib/kube/time";
import type { UpgradeHistory } from "@/lib/upgrades/history";
import { unchecked, warning, type Obstacle } from "./check";

/** Nothing where no history is kept, as in a command that looks once. */
export function pastDrains({ drains, latest, previous }: UpgradeHistory, id: ClusterId): Obstacle[] | undefined {
  if (!drains) return undefined;
  if (drains === "unreadable") return [unchecked("Its history cannot be read just now")];
  const drain = drains.get(clusterKey(id));
  if (!drain) return [];
  // An upgrade that began later has drained every Node without trouble.
  const upgrades = [latest, previous].flatMap((records) => records.get(clusterKey(id)) ?? []);
  if (
    upgrades.some(
      ({ ended, startedAt = 0, groups }) =>
        ended?.outcome === "done" && startedAt > drain.at && groups.some(({ type }) => type !== "control-plane"),
    )
  )
    return [];
  return [warning(`A drain was blocked on ${timestamp(drain.at).slice(0, 10)}${drain.by ? `: ${drain.by}` : ""}`)];
}
