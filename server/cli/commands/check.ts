import { describeSkew, formatAge, formatDuration, timeBy } from "@/lib/api/duration";
import { describeChange, describeImpact, describeLead, isBlocking } from "@/lib/api/finding-words";
import type { CheckResult, Finding } from "@/lib/api/findings";
import { CLUSTER_STATES, type Severity } from "@/lib/api/vocabulary";
import { count, listNames } from "@/lib/api/words";
import { withAnswers } from "@/server/cli/ask";
import { clusterFilterOf, type ClientOptions, type ClusterFilterOptions } from "@/server/cli/options";
import { indent, paint, printable, printJson, SEVERITY_COLOURS } from "@/server/cli/terminal";
import { workloadLines } from "./workload-lines";

export interface OutputOptions {
  output: "text" | "json";
}

interface CheckOptions extends ClientOptions, ClusterFilterOptions, OutputOptions {
  failOn?: Severity;
}

const describeUnread = ({ managementCluster, problem }: CheckResult["unread"][number]): string =>
  printable(`Not all of ${managementCluster} can be judged: ${problem}.`);

type Source = CheckResult["sources"][number];

function describeMatches(counts: NonNullable<Source["customRules"]>[number]): string {
  const { rule, kind, objects, selected, reporting, matching } = counts;
  const why = selected === 0 ? "its selector takes none" : "none has its condition or field";
  return `${rule} matches ${matching} of ${count(objects, `${kind} object`)}${objects > 0 && reporting === 0 ? `: ${why}` : ""}`;
}

export function describeSource(source: Source): string {
  const { name, mode, clock, clockSkewSeconds, clusters, problem, notChecked, customRules = [] } = source;
  const skew = clockSkewSeconds ? [`${describeSkew(clockSkewSeconds)}, so it is judged by the API server's time`] : [];
  const origin = clock ? `a dump, judged at ${clock.now} (${clock.from})` : mode;
  const lines = [
    `${name}: ${origin}, ${count(clusters, "cluster")}${problem ? `; ${problem}` : ""}`,
    ...skew,
    ...notChecked,
    ...customRules.map(describeMatches),
  ];
  return indent(lines.join("\n"), "  ");
}

export function describeFinding(finding: Finding, now: number): string {
  const { severity, summary, rule, managementCluster, object, clusters, evidence, advice, remedies } = finding;
  const { changes = [], commands = [], silence, workload, runbook } = finding;
  const impact = describeImpact(finding, now);
  const parts: Record<string, string[]> = {
    Where: [`${object} in ${managementCluster}`],
    Impact: impact ? [impact] : [],
    Rule: [`${rule}, for ${formatAge(now, finding)}`],
    [isBlocking(finding) ? "Holds up" : "Concerns"]: clusters.length > 0 ? [listNames(clusters)] : [],
    Evidence: evidence.map((cited) => `${cited.object}: ${cited.detail}`),
    Inside: workload ? workloadLines(workload, "Nothing there adds to this") : [],
    After: changes.map((change) => `${describeChange(change)}, ${describeLead(change, finding.since)}`),
    Silenced: silence ? [`until ${silence.expiresAt}, by ${silence.actor}: ${silence.reason}`] : [],
    Advice: [advice, ...commands.map((command) => `$ ${command}`)],
    Runbook: runbook ? [runbook] : [],
    Remedy: remedies.map((offer) => `${offer.remedy} ${offer.object}`),
  };
  const rows = Object.entries(parts).flatMap(([label, texts]) =>
    texts.map((text, index) => `  ${(index === 0 ? label : "").padEnd(9)} ${indent(text, " ".repeat(12))}`),
  );
  const heading = `${paint(SEVERITY_COLOURS[severity], severity.toUpperCase())} ${paint("bold", printable(summary))}`;
  return [heading, ...rows].join("\n");
}

function describePending(pending: Finding, now: number): string {
  const { summary, object, managementCluster, dueAt = "" } = pending;
  const times = `for ${formatAge(now, pending)}, due in ${formatDuration(Date.parse(dueAt) - now)}`;
  return `PENDING ${printable(summary)}\n  ${printable(`${object} in ${managementCluster}`)}, ${times}`;
}

function describeResult({ findings, pending, states, sources, unread }: CheckResult, wallClock: number): string {
  const clockOf = ({ managementCluster }: Finding) =>
    timeBy(
      sources.find(({ name }) => name === managementCluster),
      wallClock,
    );
  const loud = findings.filter(({ silence }) => !silence);
  const advisories = loud.filter(({ severity }) => severity === "info").length;
  const counts = [count(loud.length - advisories, "finding"), count(advisories, "advisory", "advisories")];
  if (loud.length < findings.length) counts.push(`${findings.length - loud.length} silenced`);
  const tally = CLUSTER_STATES.filter((state) => states[state] > 0).map((state) => `${states[state]} ${state}`);
  const paragraphs = [
    sources.map(describeSource).join("\n"),
    ...findings.map((finding) => describeFinding(finding, clockOf(finding))),
    ...pending.map((finding) => describePending(finding, clockOf(finding))),
    unread.map(describeUnread).join("\n"),
    `${counts.join(", ")}. Clusters: ${tally.join(", ") || "none"}.`,
  ];
  return `${paragraphs.filter(Boolean).join("\n\n")}\n`;
}

export function check(options: CheckOptions): Promise<number> {
  return withAnswers(options, async (ask) => {
    const result = await ask("/api/v1/check", { ...clusterFilterOf(options), failOn: options.failOn });
    if (result.matchesNothing)
      throw new Error(["No cluster matches.", ...result.unread.map(describeUnread)].join("\n"));
    if (options.output === "json") printJson(result);
    else process.stdout.write(describeResult(result, Date.now()));
    return result.passed ? 0 : 1;
  });
}
