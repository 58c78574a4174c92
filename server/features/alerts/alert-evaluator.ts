import type { Finding } from "@/lib/api/findings";
import { disproved } from "@/lib/diagnosis/absence";
import { minutes } from "@/lib/kube/time";
import { findingMatcher } from "@/lib/lists/labels";
import { markSilenced } from "@/lib/silences/silences";
import type { Fleet } from "@/server/fleet/fleet";
import { toAlert, type AlertStates } from "./alert";

/** During a rolling update, replicas may watch different management clusters. This outlasts that. */
const UNWATCHED_AFTER = minutes(15);

/** Tells the receivers which findings are open, and which have ended. */
export class AlertEvaluator {
  private unwatchedSince = new Map<string, number>();

  constructor(private readonly fleet: Fleet) {}

  /** Call it only between two rounds of the diagnosis. */
  look(firing: readonly Finding[], now: number): AlertStates {
    const { fleet } = this;
    const isWatched = ({ managementCluster, rule }: Finding) =>
      fleet.isLive(managementCluster) && fleet.diagnosis.reports(rule);
    const findings = markSilenced(fleet.diagnosis.findings(), fleet.records.silenceOfFinding).filter(isWatched);
    const open = new Map(findings.map((finding) => [finding.id, toAlert(fleet.diagnosis, fleet.display, finding)]));
    const unlisted = firing.filter(({ id }) => !open.has(id));
    const unwatched = unlisted.filter((finding) => !isWatched(finding)).map(({ id }) => id);
    this.unwatchedSince = new Map(unwatched.map((id) => [id, this.unwatchedSince.get(id) ?? now]));
    const ended = [
      ...disproved(fleet.diagnosis, unlisted.filter(isWatched)).map((id) => ({ id, status: "resolved" as const })),
      ...[...this.unwatchedSince].flatMap(([id, since]) =>
        now - since >= UNWATCHED_AFTER ? { id, status: "unwatched" as const } : [],
      ),
    ];
    // While the database is down no alert ends: the next process would think it still firing, and miss its return.
    return {
      open,
      ended: new Map(fleet.troubles.database ? [] : ended.map(({ id, status }) => [id, status])),
      matcherFor: (labelSelector) => findingMatcher(fleet.diagnosis, labelSelector),
    };
  }
}
