import { MachineTiles } from "@/components/rollouts/machine-tiles";
import { RolloutOrigin } from "@/components/rollouts/rollout-origin";
import { shortObject, splitObject } from "@/components/ui/object-name";
import { formatDuration } from "@/lib/api/duration";
import type { Rollout, Upgrade, UpgradeGroup } from "@/lib/api/rollouts";
import { count } from "@/lib/api/words";

function stepOf({ startedAt, endedAt }: UpgradeGroup, rollout: Rollout | undefined): string {
  if (endedAt) return startedAt ? `Done in ${formatDuration(Date.parse(endedAt) - Date.parse(startedAt))}` : "Done";
  return rollout?.step ?? (startedAt ? "Waiting for its next step" : "Not started");
}

export function UpgradeGroups({ upgrade: { groups, rollouts } }: { upgrade: Upgrade }) {
  return (
    <details className="col-span-full lg:col-start-2">
      <summary className="w-fit py-0.5 text-xs text-muted hover:text-ink">{count(groups.length, "group")}</summary>
      <ul className="mt-1 flex flex-col gap-1.5 border-l border-line pl-3">
        {groups.map((group) => {
          const { object, type, done, desired } = group;
          const rollout = rollouts.find((it) => it.object === object);
          return (
            <li
              key={object}
              className="grid items-center gap-x-4 text-xs wrap-anywhere lg:grid-cols-[14rem_5rem_minmax(0,1fr)_15rem]"
            >
              <span title={shortObject(object)} className="font-medium">
                {type === "control-plane" ? "Control plane" : splitObject(object).name}
              </span>
              <span className="tabular-nums">{desired > 0 && `${done} of ${desired}`}</span>
              <span className="text-muted">{stepOf(group, rollout)}</span>
              {rollout && <MachineTiles rollout={rollout} />}
              {rollout && (
                <div className="col-span-full">
                  <RolloutOrigin rollout={rollout} />
                </div>
              )}
            </li>
          );
        })}
      </ul>
    </details>
  );
}
