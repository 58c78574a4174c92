import type { Guard, Plan, Step } from "@/lib/api/plans";
import { problemOf } from "@/lib/api/problem";
import { listNames } from "@/lib/api/words";
import { remedyById } from "@/lib/remedies";
import { diagnoseAfresh, planAfresh, planOn } from "@/server/actions/plan-afresh";
import type { Fleet } from "@/server/fleet/fleet";
import type { OutputOptions } from "./check";
import { openFleet } from "./open-fleet";
import type { SourceOptions } from "./source-options";
import { indent, paint, printable, printJson } from "./terminal";

export interface PlanOptions extends SourceOptions, OutputOptions {
  on?: string;
}

/** A management cluster that cannot be read is not known to have the object, and the guards allow for it. */
async function planWhereFound(fleet: Fleet, remedy: string, object: string): Promise<Plan> {
  remedyById(remedy);
  const diagnosis = await diagnoseAfresh(fleet, { remedy, object });
  const plans: Plan[] = [];
  const misses: string[] = [];
  for (const source of fleet.sources) {
    try {
      plans.push(planOn(diagnosis, source, { managementCluster: source.name, remedy, object }).plan);
    } catch (error) {
      const problem = problemOf(error);
      if (!problem) throw error;
      misses.push(problem.detail);
    }
  }
  const [plan, second] = plans;
  if (!plan) throw new Error(misses.join("\n"));
  const homes = listNames(plans.map(({ managementCluster }) => managementCluster));
  if (second) throw new Error(`${object} is in ${homes}. Choose one with --on.`);
  return plan;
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
  const guards = plan.guards.toSorted((a, b) => Number(a.passed) - Number(b.passed));
  const paragraphs = [
    `${paint("bold", printable(`${plan.title}: ${plan.object} in ${plan.managementCluster}`))}\n${printable(plan.cost)}`,
    ...section(
      "Guards",
      guards.map((guard) => item(markOf(guard), guard.detail)),
    ),
    ...section(
      "Warnings",
      plan.warnings.map((warning) => item("-", warning)),
    ),
    ...section(
      "What Refloat cannot see, and you must vouch for",
      plan.acknowledgements.map(({ text }) => item("-", text)),
    ),
    ...section(plan.allowed ? "Steps" : "Steps, which must not be run", plan.steps.map(describeStep)),
    ...(plan.kubectlCaveat ? [printable(plan.kubectlCaveat)] : []),
    `${plan.allowed ? "Allowed" : "Refused"}. Nothing was written.`,
  ];
  return `${paragraphs.join("\n\n")}\n`;
}

export async function plan(remedy: string, object: string, options: PlanOptions): Promise<number> {
  // The fleet is never started: a plan reads for itself.
  const { fleet } = await openFleet(options);
  try {
    const result =
      options.on === undefined
        ? await planWhereFound(fleet, remedy, object)
        : (await planAfresh(fleet, { managementCluster: options.on, remedy, object })).plan;
    if (options.output === "json") printJson(result);
    else process.stdout.write(describePlan(result));
    return result.allowed ? 0 : 1;
  } finally {
    fleet.stop();
  }
}
