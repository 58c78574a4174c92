import { isDeepStrictEqual } from "node:util";
import type { Finding } from "@/lib/api/findings";
import type { ClusterLink } from "@/lib/api/views";
import type { Severity } from "@/lib/api/vocabulary";
import type { DiagnosisResults } from "@/lib/diagnosis/results";
import { clustersHeldUp, labelsOf, labelValue, type Labels } from "@/lib/lists/labels";
import { isWorseThan } from "@/lib/silences/silences";
import { linksFor, type Display } from "@/server/fleet/display";

/** Whose a finding is. */
interface Subject {
  /** `namespace/name`, if it holds up just one. */
  cluster?: string;
  /** The labels that the config names, and on which all the finding's clusters agree. */
  labels: Labels;
  /** The links of that one cluster. */
  links: ClusterLink[];
}

/** A finding as receivers hear of it. One that an older release stored has no subject. */
export type Alert = Finding & { subject?: Subject };

/** An alert that a receiver was told is firing. `isUnconfirmed`: the last request about it got no answer. */
export type ToldAlert = Alert & { isUnconfirmed?: boolean };

function sharedLabels(all: readonly Labels[], keys: readonly string[]): Labels {
  const shared = keys.flatMap((key) => {
    const value = all[0] && labelValue(all[0], key);
    return value && all.every((labels) => labelValue(labels, key) === value) ? [[key, value] as const] : [];
  });
  return Object.fromEntries(shared);
}

export function toAlert(diagnosis: DiagnosisResults, display: Display, finding: Finding): Alert {
  const cluster = finding.clusters.length === 1 ? finding.clusters[0] : undefined;
  const ids = cluster || display.labels.length > 0 ? clustersHeldUp(diagnosis, finding) : [];
  const labels = ids.map((id) => labelsOf(diagnosis, id) ?? {});
  const links = cluster && ids[0] ? linksFor({ ...ids[0], labels: labels[0] ?? {} }, display.links) : [];
  return { ...finding, subject: { cluster, labels: sharedLabels(labels, display.labels), links } };
}

export interface AlertChange {
  /** All but `firing` end the alert. Only `resolved` says that the fault is gone. */
  status: "firing" | "resolved" | "silenced" | "downgraded" | "unwatched";
  finding: Alert;
  /** The alert as the receiver knows it. Absent for a new alert. */
  told?: Alert;
}

export interface AlertStates {
  /** The open alerts by id, worst and oldest first. */
  open: ReadonlyMap<string, Alert>;
  /** How each alert has ended, by id. An alert that is neither open nor ended keeps firing. */
  ended: ReadonlyMap<string, AlertChange["status"]>;
  /** Gives the test of whether an open finding holds up a cluster with such labels. */
  matcherFor: (labelSelector: string | undefined) => (finding: Alert) => boolean;
}

/** What one receiver wants to hear of. */
interface Interest {
  minSeverity: Severity;
  labelSelector?: string;
  format: { routesByLabels?: boolean };
}

/**
 * Whether it has come to concern another cluster or team. An older release's alert is left as it was sent. So is one
 * that had no clusters: an unreadable management cluster gets its clusters as it recovers, which must page nobody.
 */
export const isRelabelled = (told: Alert, { subject, clusters }: Alert): boolean =>
  told.subject !== undefined &&
  told.clusters.length > 0 &&
  clusters.length > 0 &&
  !isDeepStrictEqual([told.subject.cluster, told.subject.labels], [subject?.cluster, subject?.labels]);

export function changesSince(
  firing: ReadonlyMap<string, ToldAlert>,
  alertStates: AlertStates,
  { minSeverity, labelSelector, format }: Interest,
): AlertChange[] {
  const isSelected = alertStates.matcherFor(labelSelector);
  function statusOf(finding: Alert, told: Alert | undefined): AlertChange["status"] {
    // After a restart, an unreadable management cluster has no clusters to select by. Its alert must go on.
    const goesOn = told !== undefined && finding.clusters.length === 0;
    if (!goesOn && !isSelected(finding)) return "unwatched";
    if (finding.silence) return "silenced";
    return isWorseThan({ severity: minSeverity }, finding) ? "downgraded" : "firing";
  }

  const changes: AlertChange[] = [];
  for (const finding of alertStates.open.values()) {
    const told = firing.get(finding.id);
    const status = statusOf(finding, told);
    const isNews =
      told?.severity !== finding.severity ||
      told.isUnconfirmed ||
      (format.routesByLabels && isRelabelled(told, finding));
    if (status === "firing" ? isNews : told) changes.push({ status, finding, told });
  }
  for (const [id, status] of alertStates.ended) {
    const told = firing.get(id);
    if (!told) continue;
    const { isUnconfirmed, ...finding } = told;
    changes.push({ status, finding, told });
  }
  return changes;
}
