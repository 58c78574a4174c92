import type { Finding } from "@/lib/api/findings";
import type { ClusterLink } from "@/lib/api/views";
import type { DiagnosisResults } from "@/lib/diagnosis/results";
import { clustersHeldUp, labelsOf, labelValue, type Labels } from "@/lib/views/labels";
import { linksFor } from "@/lib/views/links";
import type { Display } from "@/server/fleet/display";

/** Whose a finding is. */
export interface Subject {
  /** `namespace/name`, if it holds up just one. */
  cluster?: string;
  /** Those that the config names, and on which all of its clusters agree. */
  labels: Labels;
  /** For that one cluster. */
  links: ClusterLink[];
}

/** A finding as receivers hear of it. One that an older release stored has no subject. */
export type Alert = Finding & { subject?: Subject };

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
