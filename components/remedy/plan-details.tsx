import { Notice } from "@/components/ui/notice";
import { formatDuration } from "@/lib/api/duration";
import type { Plan } from "@/lib/api/plans";
import { count } from "@/lib/api/words";
import { Guards } from "./guards";
import { Part } from "./part";
import { Steps } from "./steps";

export type RunnablePlan = Plan & { id: string };

export const canRun = (plan: Plan): plan is RunnablePlan =>
  plan.allowed && plan.id !== undefined && (plan.writes === "live" || plan.writes === "memory");

export function WritesNotice({ plan: { writes, managementCluster } }: { plan: Plan }) {
  switch (writes) {
    case "memory":
      return (
        <Notice tone="info" title="This changes only the copy in memory.">
          No cluster and no file is touched.
        </Notice>
      );
    case "off":
      return (
        <Notice tone="info" title={`Writes to ${managementCluster} are off.`}>
          Start Refloat with <code>--allow-writes</code>, or set <code>allowWrites</code> in its config entry.
        </Notice>
      );
    case "not-permitted":
      return (
        <Notice tone="info" title="You may read this plan, but not run it.">
          That takes an operator of this cluster.
        </Notice>
      );
    default:
      return null;
  }
}

function whyRefused({ guards, lacksRights }: Plan): string {
  const unsafe = guards.filter(({ id, passed }) => !passed && id !== "audit-log" && !(id === "dry-run" && lacksRights));
  const wait = Math.max(...unsafe.map(({ waitSeconds = Infinity }) => waitSeconds));
  if (Number.isFinite(wait)) return `It is only too early. Check again in ${formatDuration(wait * 1000)}.`;
  if (unsafe.length > 0)
    return `${count(unsafe.length, "check fails", "checks fail")}, so do not run this by hand either.`;
  return lacksRights
    ? "Only the right to write is missing. Every other check passes, so someone who has it may run the command below."
    : "Refloat cannot record it just now. Every other check passes.";
}

export function PlanDetails({ plan }: { plan: Plan }) {
  return (
    <>
      <p>{plan.cost}</p>
      {!plan.allowed && (
        <div role="alert">
          <Notice tone="critical" title="Refused.">
            {whyRefused(plan)}
          </Notice>
        </div>
      )}
      <WritesNotice plan={plan} />
      <Guards title="Checked just now" guards={plan.guards} />
      {plan.warnings.map((warning) => (
        <Notice key={warning} tone="warning" title="Warning.">
          {warning}
        </Notice>
      ))}
      <Steps steps={plan.steps} showsCommands={!canRun(plan)} caveat={plan.kubectlCaveat} />
      {!canRun(plan) && plan.acknowledgements.length > 0 && (
        <Part title="What Refloat cannot see, and you would have to vouch for">
          {plan.acknowledgements.map(({ id, text }) => (
            <p key={id}>{text}</p>
          ))}
        </Part>
      )}
    </>
  );
}
