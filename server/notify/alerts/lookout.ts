import type { Finding } from "@/lib/api/findings";
import { disproved } from "@/lib/diagnosis/absence";
import type { Fleet } from "@/server/fleet/fleet";
import type { Outlook } from "./change";

/** Reads the fleet for the receivers. It calls a finding resolved once fresh data has gone on disproving it. */
export class Lookout {
  private disprovedSince = new Map<string, number>();

  constructor(
    private readonly fleet: Fleet,
    private readonly resolveAfter: number,
  ) {}

  /** Call it only while the diagnosis is settled: half a diagnosis lacks findings that are still there. */
  look(firing: readonly Finding[], now: number): Outlook {
    const { fleet } = this;
    const live = fleet.findings({}).findings.filter((it) => fleet.isInMemory(it.managementCluster) === false);
    const open = new Map(live.map((finding) => [finding.id, finding]));
    const unlisted = firing.filter((it) => !open.has(it.id) && fleet.isInMemory(it.managementCluster) === false);
    const disprovedSince = new Map(
      disproved(fleet.diagnosis, unlisted).map(({ id }) => [id, this.disprovedSince.get(id) ?? now]),
    );
    this.disprovedSince = disprovedSince;
    return { open, isResolved: ({ id }) => now - (disprovedSince.get(id) ?? Infinity) >= this.resolveAfter };
  }
}
