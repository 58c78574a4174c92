import type { Finding } from "@/lib/api/findings";
import { disproved } from "@/lib/diagnosis/absence";
import { minutes } from "@/lib/kube/time";
import type { Fleet } from "@/server/fleet/fleet";
import type { Outlook } from "./change";

/** Longer than replicas disagree about the config during an upgrade. */
const UNWATCHED_AFTER = minutes(15);

/** Reads the fleet for the receivers. An alert ends only once the reason for that has lasted. */
export class Lookout {
  private goneSince = new Map<string, number>();

  constructor(
    private readonly fleet: Fleet,
    private readonly resolveAfter: number,
  ) {}

  /** Call it only while the diagnosis is settled. */
  look(firing: readonly Finding[], now: number): Outlook {
    const { fleet } = this;
    const isWatched = ({ managementCluster }: Finding) => fleet.isInMemory(managementCluster) === false;
    const open = new Map(
      fleet
        .findings({})
        .findings.filter(isWatched)
        .map((finding) => [finding.id, finding]),
    );
    const unlisted = firing.filter(({ id }) => !open.has(id));
    const gone = [
      ...disproved(fleet.diagnosis, unlisted.filter(isWatched)).map(({ id, doubt }) => ({
        id,
        status: "resolved" as const,
        wait: this.resolveAfter + doubt,
      })),
      ...unlisted
        .filter((finding) => !isWatched(finding))
        .map(({ id }) => ({ id, status: "unwatched" as const, wait: UNWATCHED_AFTER })),
    ];
    this.goneSince = new Map(gone.map(({ id }) => [id, this.goneSince.get(id) ?? now]));
    const ended = gone.filter(({ id, wait }) => now - (this.goneSince.get(id) ?? now) >= wait);
    // An ending that is sent and not recorded would keep the next process quiet if the fault came back.
    return { open, ended: new Map(fleet.troubles.database ? [] : ended.map(({ id, status }) => [id, status])) };
  }
}
