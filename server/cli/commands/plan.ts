import type { Guard, Plan, PreviewQuery, Step } from "@/lib/api/plans";
import { listNames } from "@/lib/api/words";
import { operatorOfEverything } from "@/server/auth/caller";
import { askServer } from "@/server/cli/ask-server";
import { openFleet } from "@/server/cli/open-fleet";
import type { ClientOptions } from "@/server/cli/options";
import { createProgress, indent, paint, printable, printJson } from "@/server/cli/terminal";
import { planToRead } from "@/server/features/remedies/preview-plan";
import type { OutputOptions } from "./check";
import { workloadLines } from "./workload-lines";

interface PlanOptions extends ClientOptions, OutputOptions {
  on?: string;
}

const item = (mark: string, text: string): string => `  ${mark} ${indent(text, "    ")}`;

const markOf = ({ passed, unchecked }: Guard): string =>
  unchecked ? "----" : passed ? paint("green", "pass") : paint("red", "FAIL");

function describeStep({ description, kubectl, before, after }: Step, index: number): string {
  const show = (value: unknown) => (value === null ? "not set" : JSON.stringify(value));
  const changes = Object.keys(before).map((path) => `${path}: ${show(before[path])} -> ${show(after?.[path])}`);
  return item(`${index + 1}.`, [description, ...changes, `$ ${kubectl}`].join("\n"));
}

function describePlan(plan: Plan): string {
  const section = (title: string, lines: string[]) => (lines.length > 0 ? [[title, ...lines].join("\n")] : []);
  const bullets = (texts: string[]) => texts.map((text) => item("-", text));
  const guards = plan.guards.toSorted((a, b) => Number(a.passed) - Number(b.passed));
  const checked = guards.map((guard) => item(markOf(guard), guard.detail));
  const atStake = plan.podsAtStake ? workloadLines(plan.podsAtStake, "None, besides DaemonSets' and static Pods") : [];
  const paragraphs = [
    `${paint("bold", printable(`${plan.title}: ${plan.object} in ${plan.managementCluster}`))}\n${printable(plan.cost)}`,
    ...section("Guards", checked),
    ...section("Pods that would die", bullets(atStake)),
    ...section("Warnings", bullets(plan.warnings)),
    ...section(
      "What Refloat cannot see, and you must vouch for",
      bullets(plan.acknowledgements.map(({ text }) => text)),
    ),
    ...section(plan.allowed ? "Steps" : "Steps, which must not be run", plan.steps.map(describeStep)),
    ...(plan.kubectlCaveat ? [printable(plan.kubectlCaveat)] : []),
    `${plan.allowed ? "Allowed" : "Refused"}. Nothing was written.`,
  ];
  return `${paragraphs.join("\n\n")}\n`;
}

async function planHere(query: PreviewQuery, options: PlanOptions): Promise<Plan> {
  // The fleet is never started: a plan reads for itself.
  const { fleet } = await openFleet(options);
  const progress = createProgress();
  progress.show(`Reading ${listNames(fleet.sources.map(({ name }) => name))}`);
  try {
    return await planToRead(fleet, operatorOfEverything("refloat"), query);
  } finally {
    progress.clear();
    fleet.stop();
  }
}

export async function plan(remedy: string, object: string, options: PlanOptions): Promise<number> {
  const query = { managementCluster: options.on, remedy, object };
  const result = await (options.server === undefined
    ? planHere(query, options)
    : askServer(options.server)("/api/v1/plans/preview", query));
  if (options.output === "json") printJson(result);
  else process.stdout.write(describePlan(result));
  return result.allowed ? 0 : 1;
}
