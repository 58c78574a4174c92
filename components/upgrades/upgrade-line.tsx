import { findingPath } from "@/components/cluster/cluster-url";
import { Elapsed } from "@/components/fleet/elapsed";
import { Link } from "@/components/ui/link";
import { Status, type StatusTone } from "@/components/ui/status";
import type { Upgrade } from "@/lib/api/rollouts";
import type { UpgradePhase } from "@/lib/api/vocabulary";
import { ClusterCell } from "./cluster-cell";
import { MachinesOverTime } from "./machines-over-time";
import { UpgradeEnd } from "./upgrade-end";
import { UpgradeGroups } from "./upgrade-groups";

export const PHASE_LOOKS: Record<UpgradePhase, { tone: StatusTone; word: string }> = {
  stalled: { tone: "warning", word: "Stalled" },
  unknown: { tone: "unknown", word: "Unknown" },
  "control-plane": { tone: "moving", word: "Control plane" },
  workers: { tone: "moving", word: "Workers" },
  "not-started": { tone: "info", word: "Not started" },
  done: { tone: "fine", word: "Done" },
};

export const UPGRADE_ROW =
  "grid grid-cols-[7.5rem_minmax(0,1fr)] items-start gap-x-4 gap-y-1.5 px-4 py-2.5 lg:grid-cols-[7.5rem_11rem_minmax(0,1fr)_11rem_15rem]";

export function UpgradeLine({ upgrade }: { upgrade: Upgrade }) {
  const { managementCluster, phase, from, to, startedAt, startedBy, step, blockedBy } = upgrade;
  const { tone, word } = PHASE_LOOKS[phase];
  return (
    <li className={`${UPGRADE_ROW} ${phase === "unknown" ? "hatched" : ""}`}>
      <Status tone={phase === "stalled" && blockedBy?.severity === "critical" ? "critical" : tone}>{word}</Status>
      <ClusterCell id={upgrade} />
      <div className="wrap-anywhere max-lg:col-span-2">
        <p>
          <span className="font-medium">
            {from.join(", ")} → {to}
          </span>{" "}
          <span className="inline-block text-xs text-muted">
            started{" "}
            {startedAt ? (
              <>
                <Elapsed since={startedAt} managementCluster={managementCluster} /> ago
              </>
            ) : (
              "at an unknown time"
            )}
            {startedBy && ` by ${startedBy}`}
          </span>
        </p>
        {step && <p className="text-xs text-muted">{phase === "unknown" ? `Last seen: ${step}` : step}</p>}
        {blockedBy && (
          <Link href={findingPath(upgrade, blockedBy.id)} className="text-link block w-fit py-0.5 text-xs">
            {phase === "unknown" ? "Why" : "Blocked"}: {blockedBy.summary}
          </Link>
        )}
      </div>
      <MachinesOverTime upgrade={upgrade} />
      <div className="wrap-anywhere max-lg:col-span-2">
        <UpgradeEnd upgrade={upgrade} />
      </div>
      <UpgradeGroups upgrade={upgrade} />
    </li>
  );
}
