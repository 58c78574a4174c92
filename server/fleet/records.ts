// What the database knows about the fleet of the moment. It is kept in memory, so that no query waits for the database.
import { isDeepStrictEqual } from "node:util";
import type { Change } from "@/lib/api/changes";
import type { Finding } from "@/lib/api/findings";
import type { Rollout } from "@/lib/api/rollouts";
import type { Silence } from "@/lib/api/silences";
import type { DiagnosisResults } from "@/lib/diagnosis/results";
import { withMaintenance, type ScheduledWindow } from "@/lib/silences/maintenance";
import { assignSilences, NO_SILENCES, type SilenceMap } from "@/lib/silences/silences";
import { NO_UPGRADE_HISTORY, type UpgradeHistory } from "@/lib/upgrades/record";

export interface IncidentMark extends NonNullable<Finding["incident"]> {
  changes: Change[];
}

/** The same for as long as one rollout lasts. */
export const rolloutKey = ({ managementCluster, object, startedAt, to }: Rollout): string =>
  [managementCluster, object, startedAt, to].join(" ");

type Stored = Pick<Records, "silences" | "windows" | "incidents" | "rolloutChanges" | "upgradeHistory">;

/** Each feature keeps its own part equal to the database. */
export class Records {
  /** The silences that people made. Read `silenceOfFinding` to learn what is silenced. */
  readonly silences: readonly Silence[] = [];
  /** The soonest first. */
  readonly windows: readonly ScheduledWindow[] = [];
  /** The open ones, by the id of their finding. */
  readonly incidents: ReadonlyMap<string, IncidentMark> = new Map();
  /** What changed before each rollout, by `rolloutKey`. */
  readonly rolloutChanges: ReadonlyMap<string, Change[]> = new Map();
  readonly upgradeHistory: UpgradeHistory = NO_UPGRADE_HISTORY;
  private assigned = { revision: -1, silences: NO_SILENCES };

  constructor(
    private readonly fleet: { diagnosis: DiagnosisResults; revision: number },
    private readonly onChange: () => void,
  ) {}

  set(part: Partial<Stored>): void {
    Object.assign(this, part);
    this.onChange();
  }

  /**
   * Each finding's silence. It includes maintenance windows, so that a finding in one is silenced as soon as it opens.
   * The map stays the same object until its content changes, so callers can cache by it.
   */
  get silenceOfFinding(): SilenceMap {
    const { revision, diagnosis } = this.fleet;
    if (this.assigned.revision !== revision) {
      const own = assignSilences(this.silences, this.silences.length > 0 ? diagnosis.findings() : []);
      const [before, after] = [this.assigned.silences, withMaintenance(own, this.windows, diagnosis)];
      this.assigned = { revision, silences: isDeepStrictEqual(before, after) ? before : after };
    }
    return this.assigned.silences;
  }
}
