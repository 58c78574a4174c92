import type { ClusterReadiness, ReadinessResult } from "@/lib/api/rollouts";
import { askUntilRead, withAnswers } from "@/server/cli/ask";
import { clusterFilterOf, type ClientOptions, type ClusterFilterOptions } from "@/server/cli/options";
import { paint, printable, printJson } from "@/server/cli/terminal";
import type { OutputOptions } from "./check";
import { describeCheck, howToAccept, type GateOptions } from "./gate";

interface CheckUpgradeOptions extends ClientOptions, ClusterFilterOptions, OutputOptions, GateOptions {
  to: string;
  strict?: boolean;
}

const VERDICT_COLOURS = { blocked: "red", unchecked: "yellow", warnings: "yellow", ready: "green" } as const;

function describeCluster(cluster: ClusterReadiness): string {
  const { verdict, managementCluster, namespace, name, version, checks, workloadReadAt } = cluster;
  const age = workloadReadAt ? ` (workloads read at ${workloadReadAt})` : "";
  const heading = printable(`${namespace}/${name} in ${managementCluster}${version ? `, at ${version}` : ""}`);
  const reasons = checks
    .filter(({ result }) => result !== "passed")
    .sort((a, b) => Number(b.result === "failed") - Number(a.result === "failed"))
    .map(describeCheck);
  return [`${paint(VERDICT_COLOURS[verdict], verdict.toUpperCase().padEnd(9))} ${heading}${age}`, ...reasons].join(
    "\n",
  );
}

function describe({ to, clusters, verdicts, unread, cannotSee }: ReadinessResult): string {
  const paragraphs = [
    clusters.map(describeCluster).join("\n"),
    ["Not visible to Refloat, and so not checked:", ...cannotSee.map((line) => `  ${printable(line)}`)].join("\n"),
    [
      ...unread.map(({ managementCluster, problem }) =>
        printable(`${managementCluster} may have more clusters: ${problem}.`),
      ),
      `For ${printable(to)}: ${verdicts.ready} ready, ${verdicts.warnings} with warnings, ${verdicts.unchecked} unchecked, ${verdicts.blocked} blocked.`,
      ...howToAccept(clusters.flatMap(({ verdict, checks }) => (verdict === "unchecked" ? checks : []))),
    ].join("\n"),
  ];
  return `${paragraphs.join("\n\n")}\n`;
}

export function checkUpgrade(options: CheckUpgradeOptions): Promise<number> {
  const { to, allowUnchecked } = options;
  return withAnswers(options, async (ask) => {
    const request = { to, allowUnchecked, ...clusterFilterOf(options) };
    const result = await askUntilRead(() => ask("/api/v1/upgrades/readiness", request));
    const { total, verdicts, unread } = result;
    if (total === 0) {
      const problems = unread.map(
        ({ managementCluster, problem }) => ` ${managementCluster} may have one: ${problem}.`,
      );
      throw new Error(`No cluster matches.${problems.join("")}`);
    }
    if (options.output === "json") printJson(result);
    else process.stdout.write(describe(result));
    if (verdicts.blocked > 0 || (options.strict && verdicts.warnings + verdicts.unchecked > 0)) return 1;
    return unread.length + verdicts.unchecked > 0 ? 2 : 0;
  });
}
