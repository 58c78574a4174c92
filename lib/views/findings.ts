import type { Finding } from "@/lib/api/findings";
import type { FindingRow, TriageView } from "@/lib/api/views";
import { isBlocking } from "@/lib/api/vocabulary";
import type { DiagnosisResults } from "@/lib/diagnosis/results";
import { groupById } from "@/lib/diagnosis/finding";
import { moveInterrupted } from "@/lib/rules/move-interrupted";
import { countStates } from "./clusters";
import { derived } from "./derived";
import { markSilenced, type SilenceMap } from "./silences";

const NAMED_CLUSTERS = 20;
/** A fault on each of 5,000 Machines offers a remedy on each. */
const MAX_OFFERS = 100;

/** The evidence of an interrupted move lists the target first, then the source. */
function moveOf({ rule, evidence, managementCluster: home }: Finding): FindingRow["move"] {
  if (rule !== moveInterrupted.id) return undefined;
  const [target, source] = new Set(evidence.map(({ managementCluster = home }) => managementCluster));
  return source && target ? { source, target } : undefined;
}

export const toRow = (finding: Finding): FindingRow => ({
  ...finding,
  clusters: finding.clusters.slice(0, NAMED_CLUSTERS),
  remedies: finding.remedies.slice(0, MAX_OFFERS),
  clusterCount: finding.clusters.length,
  move: moveOf(finding),
});

const needsAttention = ({ severity, silence }: Finding): boolean => severity !== "info" && !silence;

const countHeldUp = derived((findings: readonly Finding[]): number => {
  const blocking = findings.filter((finding) => isBlocking(finding) && !finding.silence);
  const places = groupById(blocking, ({ managementCluster }) => managementCluster);
  // In an outage one finding holds up every cluster, and its list need not be walked.
  const distinctIn = (here: [Finding, ...Finding[]]) =>
    here.length === 1 ? here[0].clusters.length : new Set(here.flatMap(({ clusters }) => clusters)).size;
  return [...places.values()].reduce((sum, here) => sum + distinctIn(here), 0);
});

export function triageView(
  diagnosis: DiagnosisResults,
  silences: SilenceMap,
  limit: number,
): Omit<TriageView, "rollouts" | "silencesWithoutFinding"> {
  const all = markSilenced(diagnosis.findings(), silences);
  const pending = diagnosis.pending();
  const findings = all.filter(needsAttention);
  const advisories = all.filter(({ severity, silence }) => severity === "info" && !silence);
  const silenced = all.filter(({ silence }) => silence);
  return {
    states: countStates(diagnosis.clusters()),
    findings: findings.slice(0, limit).map(toRow),
    findingCount: findings.length,
    clustersHeldUp: countHeldUp(all),
    causeCount: findings.filter(isBlocking).length,
    pending: pending.slice(0, limit).map(toRow),
    pendingCount: pending.length,
    advisories: advisories.slice(0, limit).map(toRow),
    advisoryCount: advisories.length,
    silenced: silenced.slice(0, limit).map(toRow),
    silencedCount: silenced.length,
  };
}
