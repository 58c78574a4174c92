import { describeSkew, timeBy } from "@/lib/api/clock";
import { formatAge, formatDuration } from "@/lib/api/duration";
import type { Finding } from "@/lib/api/findings";
import type { ManagementClusterView } from "@/lib/api/views";
import { CLUSTER_STATES, isBlocking } from "@/lib/api/vocabulary";
import { count, listNames } from "@/lib/api/words";
import { FleetReader } from "@/server/queries/fleet-reader";
import { withSyncedFleet } from "./open-fleet";
import type { SourceOptions } from "./source-options";
import { indent, paint, printable, printJson, SEVERITY_COLOURS } from "./terminal";
import { readLogsOnce } from "../fleet/log-poller";

export interface OutputOptions {
  output: "text" | "json";
}

export function describeSource(source: ManagementClusterView): string {
  const { name, mode, clock, clockSkewSeconds, clusters, problem, notChecked } = source;
  const skew = clockSkewSeconds ? [`${describeSkew(clockSkewSeconds)}, so it is judged by the API server's time`] : [];
  const origin = clock ? `a dump, judged at ${clock.now} (${clock.from})` : mode;
  const lines = [
    `${name}: ${origin}, ${count(clusters, "cluster")}${problem ? `; ${problem}` : ""}`,
    ...skew,
    ...notChecked,
  ];
  return indent(lines.join("\n"), "  ");
}

export function describeFinding(finding: Finding, now: number): string {
  const { severity, summary, rule, managementCluster, object, clusters, evidence, advice, remedies } = finding;
  const rows = [
    ["Where", `${object} in ${managementCluster}`],
    ["Rule", `${rule}, for ${formatAge(now, finding)}`],
    ...(clusters.length > 0 ? [[isBlocking(finding) ? "Holds up" : "Concerns", listNames(clusters)]] : []),
    ...evidence.map((cited, index) => [index === 0 ? "Evidence" : "", `${cited.object}: ${cited.detail}`]),
    ["Advice", advice],
    ...(finding.commands ?? []).map((command) => ["", `$ ${command}`]),
    ...(finding.runbook ? [["Runbook", finding.runbook]] : []),
    ...remedies.map((offer, index) => [index === 0 ? "Remedy" : "", `${offer.remedy} ${offer.object}`]),
  ];
  const heading = `${paint(SEVERITY_COLOURS[severity], severity.toUpperCase())} ${paint("bold", printable(summary))}`;
  return [
    heading,
    ...rows.map(([label = "", text = ""]) => `  ${label.padEnd(9)} ${indent(text, " ".repeat(12))}`),
  ].join("\n");
}

function describePending(pending: Finding, now: number): string {
  const { summary, object, managementCluster, dueAt = "" } = pending;
  const times = `for ${formatAge(now, pending)}, due in ${formatDuration(Date.parse(dueAt) - now)}`;
  return `PENDING ${printable(summary)}\n  ${printable(`${object} in ${managementCluster}`)}, ${times}`;
}

function describeFleet(fleet: FleetReader, wallClock: number): string {
  const { managementClusters } = fleet.view({ view: "fleet" });
  const { states, findingCount, advisoryCount } = fleet.view({ view: "triage", limit: 1 });
  const clockOf = ({ managementCluster }: Finding) =>
    timeBy(
      managementClusters.find(({ name }) => name === managementCluster),
      wallClock,
    );
  const pending = fleet.get("findings", { state: "pending" }).findings;
  const tally = CLUSTER_STATES.filter((state) => states[state] > 0).map((state) => `${states[state]} ${state}`);
  const paragraphs = [
    managementClusters.map(describeSource).join("\n"),
    ...fleet.get("findings", {}).findings.map((finding) => describeFinding(finding, clockOf(finding))),
    ...pending.map((finding) => describePending(finding, clockOf(finding))),
    `${count(findingCount, "finding")}, ${count(advisoryCount, "advisory", "advisories")}. Clusters: ${tally.join(", ") || "none"}.`,
  ];
  return `${paragraphs.join("\n\n")}\n`;
}

export function check(options: SourceOptions & OutputOptions): Promise<number> {
  return withSyncedFleet(options, async (opened) => {
    await readLogsOnce(opened.fleet);
    const fleet = new FleetReader(opened.fleet);
    const { findings } = fleet.get("findings", {});
    if (options.output === "text") process.stdout.write(describeFleet(fleet, Date.now()));
    else {
      const sources = fleet
        .view({ view: "fleet" })
        .managementClusters.map(({ name, mode, clock, clockSkewSeconds, syncStatus, problem, notChecked }) => ({
          name,
          mode,
          clock,
          clockSkewSeconds,
          syncStatus,
          problem,
          notChecked,
        }));
      printJson({
        findings,
        pending: fleet.get("findings", { state: "pending" }).findings,
        states: fleet.view({ view: "triage", limit: 1 }).states,
        sources,
      });
    }
    return findings.some(({ severity }) => severity !== "info") ? 1 : 0;
  });
}
